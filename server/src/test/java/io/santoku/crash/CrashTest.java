package io.santoku.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.tarantool.IprotoSocket;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// Kills one server again and again, under each `appendfsync` in turn. For a long run:
///
///     scripts/mvn test -pl server -am -Dtest=CrashTest -Dcrash.kills=200 -Dcrash.seed=7
///
/// The seed fixes the delays and the batches, though not how far the server gets meanwhile.
class CrashTest {
  private static final int KILLS = Integer.getInteger("crash.kills", 6);
  private static final long SEED = Long.getLong("crash.seed", 1);
  private static final int SPARE_KILLS = 30;
  private static final List<String> SYNC_MODES = List.of("always", "everysec", "no");

  /// Keys that never change, and make snapshots and recovery last long enough to be hit.
  private static final int BALLAST_KEYS = 100_000;

  private static final int BALLAST_DATABASE = 9;
  private static final int BALLAST_BATCH = 1000;

  private enum Moment {
    SERVING,
    SNAPSHOT,
    RECOVERY
  }

  private final Random random = new Random(SEED);
  private final Map<Moment, Integer> hits = new EnumMap<>(Moment.class);
  private final List<Witness> witnesses =
      Stream.of(
              new Transactions("first"),
              new Transactions("second"),
              new HashWrites("hashes"),
              new ListWrites("lists"),
              new ScriptWrites("scripts"),
              new SetWrites("sets"),
              new StringWrites("strings"),
              new StreamWrites("streams"),
              new SortedSetWrites("sorted"),
              new DatabaseWrites(2, 3))
          .map(Witness::new)
          .toList();

  private final SpaceWitness spaceWitness = new SpaceWitness();

  @TempDir Path directory;

  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS) // Every wait within has a limit of its own.
  void nothingAcknowledgedOrReadIsLostAndNoTransactionIsPartial() throws Exception {
    populate();
    int kills = 0;
    for (;
        kills < KILLS || (hits.size() < Moment.values().length && kills < KILLS + SPARE_KILLS);
        kills++) {
      // The modes shift by one each time round, so that each meets every moment.
      String mode = SYNC_MODES.get((kills + kills / 3) % SYNC_MODES.size());
      Moment aim = Moment.values()[kills % Moment.values().length];
      try (var victim = new Victim(directory, mode)) {
        hits.merge(
            aim == Moment.RECOVERY ? killInRecovery(victim) : killAtWork(victim, aim),
            1,
            Integer::sum);
      } catch (AssertionError failure) {
        throw new AssertionError("Seed " + SEED + ", after " + kills + " kills", failure);
      }
    }
    try (var survivor = new Victim(directory, "everysec")) {
      verify(survivor);
    }

    System.out.printf("Seed %d: %d kills %s, %d writes kept%n", SEED, kills, hits, promisedSteps());
    assertThat(hits).containsKeys(Moment.values());
  }

  private void populate() throws IOException {
    try (var victim = new Victim(directory, "everysec")) {
      victim.awaitReady();
      try (RespClient client = victim.connect()) {
        witnesses.forEach(witness -> witness.write(client, 1));
        client.query("SELECT", BALLAST_DATABASE);
        for (int start = 0; start < BALLAST_KEYS; start += BALLAST_BATCH) {
          var pairs =
              IntStream.range(start, start + BALLAST_BATCH)
                  .mapToObj(key -> List.of(key, ballast(key)))
                  .toList();
          assertThat(client.query(Command.of("MSET", pairs).words().toArray())).isEqualTo(Resp.OK);
        }
      }
    }
  }

  /// Returns the moment that the evidence shows it to have hit, as does [#killAtWork].
  private Moment killInRecovery(Victim victim) throws InterruptedException {
    victim.awaitRecovery();
    Thread.sleep(random.nextInt(250));
    victim.kill();
    return victim.hasLoaded() ? Moment.SERVING : Moment.RECOVERY;
  }

  private Moment killAtWork(Victim victim, Moment aim) throws Exception {
    verify(victim);
    long stepsBefore = promisedSteps();
    var clients = new ArrayList<Future<?>>();
    try (IprotoSocket spaces = victim.connectTarantool();
        ExecutorService threads = Executors.newCachedThreadPool();
        victim) {
      clients.add(threads.submit(() -> repeat(victim, () -> spaceWitness.write(spaces))));
      for (Witness witness : witnesses) {
        var batches = new Random(random.nextLong());
        clients.add(
            threads.submit(
                () -> repeat(victim, client -> witness.write(client, 1 + batches.nextInt(6)))));
        clients.add(threads.submit(() -> repeat(victim, witness::read)));
      }
      // Counted in steps, so that a slow machine is tested as hard as a fast one.
      long goal = stepsBefore + 100 + random.nextInt(1000);
      victim.await(
          "the writers get on",
          () -> promisedSteps() >= goal || clients.stream().anyMatch(Future::isDone));
      if (aim == Moment.SNAPSHOT || random.nextBoolean()) {
        snapshot(victim, aim);
      }
    }
    for (Future<?> client : clients) {
      assertThat(client).succeedsWithin(1, TimeUnit.SECONDS);
    }
    return victim.hasUnfinishedSnapshot() ? Moment.SNAPSHOT : Moment.SERVING;
  }

  /// Returns during the snapshot if that is the aim, and otherwise soon after it.
  private void snapshot(Victim victim, Moment aim) throws InterruptedException {
    try (RespClient client = victim.connect()) {
      assertThat(client.query(aim == Moment.SNAPSHOT ? "BGSAVE" : "SAVE").isError()).isFalse();
    }
    Thread.sleep(random.nextInt(60));
  }

  private void verify(Victim victim) {
    victim.awaitReady();
    try (RespClient client = victim.connect();
        IprotoSocket spaces = victim.connectTarantool()) {
      witnesses.forEach(witness -> witness.resume(client));
      spaceWitness.resume(spaces);
      int key = random.nextInt(BALLAST_KEYS);
      client.query("SELECT", BALLAST_DATABASE);
      assertThat(client.query("DBSIZE").asLong()).isEqualTo(BALLAST_KEYS);
      assertThat(client.query("GET", key).text()).isEqualTo(ballast(key));
    }
  }

  private long promisedSteps() {
    return witnesses.stream().mapToLong(Witness::promised).sum();
  }

  private static void repeat(Victim victim, Consumer<RespClient> action) {
    repeat(
        victim,
        () -> {
          try (RespClient client = victim.connect()) {
            repeat(victim, () -> action.accept(client));
          }
        });
  }

  private static void repeat(Victim victim, Runnable action) {
    try {
      while (!victim.isKilled()) {
        action.run();
      }
    } catch (UncheckedIOException broken) {
      if (!victim.isKilled()) {
        throw broken;
      }
    }
  }

  private static String ballast(int key) {
    return Integer.toString(1_000_000_000 + key).repeat(10);
  }
}
