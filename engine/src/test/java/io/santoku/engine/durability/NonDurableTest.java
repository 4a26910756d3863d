package io.santoku.engine.durability;

import static io.santoku.engine.durability.Policies.ALWAYS;
import static io.santoku.engine.durability.Policies.EVERYSEC;
import static io.santoku.engine.table.Records.NO_DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.santoku.engine.Client;
import io.santoku.engine.Model;
import io.santoku.engine.RandomChanges;
import io.santoku.engine.Transaction;
import io.santoku.engine.disk.SimulatedDisk;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.eviction.EvictionPolicy;
import io.santoku.engine.eviction.MemoryPolicy;
import io.santoku.engine.testing.Concurrently;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What the log and snapshots get while one database is not durable.
class NonDurableTest {
  private static final int CACHE = 1;

  private final SimulatedDisk disk = new SimulatedDisk(1);

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aKillLeavesExactlyTheDurableDatabases(boolean isListenedTo) throws IOException {
    try (Node node = Node.start(disk, EVERYSEC, CACHE)) {
      node.store.listeners().addInterestInAll(isListenedTo ? 1 : 0);
      var changes = new RandomChanges(node.client, new Random(1));
      for (int round = 0; round < 20; round++) {
        changes.make(150);
        node.client.run(() -> changes.make(50));

        assertThat(afterKill(node)).isEqualTo(durablePart(changes.expected()));
      }
    }
  }

  @Test
  void keysCrossOverDuringSnapshotsAndTheCacheIsWholeAfterThem() throws IOException {
    Map<Model.Key, Model.Stored> expected = Map.of();
    // An odd and an even number of snapshots, as each flips the marks.
    for (int snapshots = 1; snapshots <= 4; snapshots++) {
      try (Node node = Node.start(disk, EVERYSEC, CACHE)) {
        assertThat(node.client.data()).isEqualTo(expected);
        var changes = new RandomChanges(node.client, new Random(snapshots));
        for (int round = 0; round < snapshots; round++) {
          node.client.fill("key", 2000, "round" + round, NO_DEADLINE);
          node.client.set(CACHE, "untouched" + snapshots + round, "v", NO_DEADLINE);
          changes.expect(node.client.data());
          CompletableFuture<Void> snapshot = node.durability.snapshot();
          for (int i = 0; i < 5000 && !snapshot.isDone(); i++) {
            changes.make(1);
          }
          snapshot.join();

          assertThat(afterKill(node)).isEqualTo(durablePart(changes.expected()));
        }
        expected = changes.expected();
      }
    }
    assertThat(Node.dataOn(disk)).isEqualTo(expected);
  }

  @Test
  void largeValuesAreLoggedWholeAsTheyComeIn() throws IOException {
    try (Node node = Node.start(disk, EVERYSEC, CACHE)) {
      Client client = node.client;
      var changes = new RandomChanges(client, new Random(1));
      client.set(CACHE, "STRING", "v".repeat(3 << 20), 1L << 46);
      for (ValueType type : ValueType.values()) {
        if (type != ValueType.STRING) {
          changes.changeItems(new Model.Key(CACHE, type.name()), type, 20_000, 40_000, 0);
        }
        client.run(() -> client.find(CACHE, type.name()).copyTo(client.find(0, type.name())));
        client.run(() -> client.find(CACHE, type.name()).moveTo(client.find(2, type.name())));
      }

      assertThat(afterKill(node)).hasSize(2 * ValueType.values().length).isEqualTo(client.data());
    }
  }

  @Test
  void undoneChangesReachNeitherTheLogNorListeners() throws IOException {
    try (Node node = Node.start(disk, EVERYSEC, CACHE)) {
      Client client = node.client;
      client.set(CACHE, "undone", "v", NO_DEADLINE);
      List<String> heard = listenTo(node);

      client.run(() -> {
        client.set(CACHE, "kept", "v", NO_DEADLINE);
        Transaction.Savepoint savepoint = client.transaction.makeUndoable();
        client.find(CACHE, "undone").moveTo(client.find(0, "undone"));
        client.transaction.rollBackTo(savepoint);
        client.find(CACHE, "kept").moveTo(client.find(0, "kept"));
      });

      assertThat(heard)
          .containsExactly(
              "NEW 1 kept", "SET 1 kept", "NEW 0 kept", "MOVE_FROM 1 kept", "MOVE_TO 0 kept");
      assertThat(afterKill(node)).containsOnlyKeys(new Model.Key(0, "kept"));
    }
  }

  @Test
  void itsChangesAreHeardButNeitherCountedNorWaitedFor() throws IOException {
    try (Node node = Node.start(disk, ALWAYS, CACHE)) {
      List<String> heard = listenTo(node);

      assertThat(node.client.set(CACHE, "key", "v", NO_DEADLINE)).isZero();
      assertThat(node.client.flush(CACHE)).isZero();

      assertThat(heard).containsExactly("NEW 1 key", "SET 1 key", "NONE 1 ");
      assertThat(node.durability.status().changesSinceSnapshot()).isZero();
      assertThat(node.durability.status().logBytes()).isZero();
    }
  }

  @Test
  void itAloneExpiresAndIsEvictedFromWhileTheDiskIsFull() throws IOException {
    try (Node node = Node.start(disk, ALWAYS, CACHE)) {
      long deadline = node.clock.millis() + 1000;
      node.awaitSafe(node.client.set(0, "expires", "v", deadline));
      node.client.set(CACHE, "expires", "v", deadline);
      node.client.set(CACHE, "evicted", "v", NO_DEADLINE);
      disk.leaveFree(0);
      node.client.set("unwritten", "v");
      node.awaitWriteFailure();
      assertThat(node.store.writeFailure(CACHE)).isNull();

      node.clock.advance(Duration.ofSeconds(2));
      Concurrently.await("a key expires", () -> node.store.summary(CACHE).keys() == 1);
      node.store.setMemoryPolicy(
          new MemoryPolicy(1, EvictionPolicy.ALLKEYS_LRU, 5, 10, 1, Map.of(), Map.of()));
      Concurrently.await("a key is evicted", () -> node.store.summary(CACHE).keys() == 0);

      assertThat(node.client.transaction.admit(CACHE)).isFalse();
      assertThat(node.store.summary(0).keys()).isEqualTo(2);
    }
  }

  @Test
  void itCannotBeSwappedWithADurableOne() throws IOException {
    try (Node node = Node.start(disk, ALWAYS, CACHE)) {
      assertThatIllegalArgumentException().isThrownBy(() -> node.client.swap(0, CACHE));
    }
  }

  private Map<Model.Key, Model.Stored> afterKill(Node node) throws IOException {
    node.awaitSafe(node.client.run(node.client::data));
    return Node.dataOn(disk.afterKill());
  }

  private static List<String> listenTo(Node node) {
    var heard = new ArrayList<String>();
    node.store.listeners().addInterestInAll(1);
    node.store
        .listeners()
        .add(changes -> {
          while (changes.next()) {
            heard.add(changes.cause() + " " + changes.database() + " " + changes.key());
          }
        });
    return heard;
  }

  private static Map<Model.Key, Model.Stored> durablePart(Map<Model.Key, Model.Stored> data) {
    var part = new HashMap<>(data);
    part.keySet().removeIf(key -> key.database() == CACHE);
    return part;
  }
}
