package io.santoku.wire.tarantool;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.Santoku;
import io.santoku.wire.Concurrently;
import io.santoku.wire.Info;
import io.santoku.wire.ManualClock;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// After any mix of concurrent commands, expiry, eviction, flushes and restarts, a table and each
/// of its indexes show just what a scan of the keys does, and every key fits.
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TablesMatchKeysTest {
  private static final int IDS = 150;
  private static final int CLIENTS = 3;
  private static final int BATCHES = 25;
  private static final int USERS = 512;
  private static final String APP =
      AppServer.OPEN_TO_GUEST
          + """
          users = box.schema.space.create('users', {
            keys = {prefix = 'user:'}, if_not_exists = true,
            format = {{'id', 'integer'}, {'name', 'string'},
                      {'email', 'string', is_nullable = true}, {'age', 'unsigned', is_nullable = true}}})
          users:create_index('primary', {if_not_exists = true})
          users:create_index('email', {parts = {'email'}, if_not_exists = true})
          users:create_index('age', {parts = {'age', 'name'}, unique = false, if_not_exists = true})
          """;

  /// The first are drawn more often. A key, name, email, age and milliseconds fill the gaps.
  private static final List<String> COMMANDS =
      List.of(
          "HSET $k name $n email $e age $a",
          "HSET $k name $n",
          "HSET $k age $a other $long",
          "HSET $k email $e age $n",
          "PEXPIRE $k $t",
          "HPEXPIRE $k $t FIELDS 2 email age",
          "HPEXPIRE $k $t FIELDS 1 name",
          "HSETEX $k PX $t FIELDS 2 email $e other 1",
          "HINCRBY $k age -2",
          "HDEL $k email",
          "HDEL $k name email age",
          "HGETALL $k",
          "PERSIST $k",
          "HPERSIST $k FIELDS 1 age",
          "DEL $k $k",
          "RENAME $k $k",
          "COPY $k $k REPLACE",
          "SET $k text",
          "RANDOMKEY");

  private static final List<String> RARE_COMMANDS =
      List.of("FLUSHDB", "FLUSHALL ASYNC", "DELPREFIX user:1", "BGSAVE");

  private static final List<String> STATEMENTS =
      List.of(
          "UPDATE \"users\" SET \"age\" = $a WHERE \"age\" = $a",
          "UPDATE \"users\" SET \"email\" = '$e' WHERE \"id\" BETWEEN $i AND $i",
          "REPLACE INTO \"users\" VALUES ($i, '$n', '$e', $a), ($i, '$n', NULL, NULL)",
          "DELETE FROM \"users\" WHERE \"email\" = '$e'",
          "SELECT count(*) FROM \"users\" a JOIN \"users\" b ON a.\"age\" = b.\"age\"");

  private static final List<String> PROCEDURES =
      List.of(
          "users:replace{$i, '$n', '$e', $a}",
          "users:update($i, {{'=', 3, box.NULL}})",
          "users.index.email:delete('$e')",
          "box.begin() users:delete($i) redis.pcall('hset', '$k', 'name', '$n') box.rollback()",
          "box.atomic(function() users:upsert({$i, '$n'}, {{'=', 4, $a}}) users:insert{$i, '$n'} end)",
          "users:create_index('name', {parts = {'name'}, unique = false}):drop()");

  private final ManualClock clock = new ManualClock();

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void rowsAndIndexesMatchAScanOfTheKeys(long seed) throws Exception {
    var random = new Random(seed);
    int rowsSeen = 0;
    long evictions = 0;
    for (int life = 0; life < 3; life++) {
      try (AppServer server = start()) {
        RespClient redis = server.connectRedis();
        IprotoSocket box = server.connect();
        eventually(() -> compare(redis, box));
        for (int round = 0; round < 3; round++) {
          long used = Info.of(redis).number("used_memory");
          redis.query("CONFIG", "SET", "maxmemory", round == 2 ? used - 2000 : 0);
          runClients(server, random);
          redis.query("CONFIG", "SET", "maxmemory", 0);
          // A field that has expired stays in its row until the housekeeper comes for it.
          eventually(() -> compare(redis, box));
          rowsSeen += scan(redis).size();
        }
        evictions += Info.of(redis).number("evicted_keys");
      }
      clock.advance(Duration.ofMillis(random.nextInt(100)));
    }
    assertThat(rowsSeen).isGreaterThan(IDS);
    assertThat(evictions).isPositive();
  }

  private AppServer start() throws IOException {
    return new AppServer(
        Santoku.builder().clock(clock),
        directory,
        APP,
        "dir " + directory,
        "maxmemory-policy allkeys-random");
  }

  private void runClients(AppServer server, Random random) throws Exception {
    var clients = new ArrayList<Supplier<Boolean>>();
    for (int i = 0; i < CLIENTS; i++) {
      RespClient redis = server.connectRedis();
      var own = new Random(random.nextLong());
      clients.add(() -> repeat(() -> sendBatch(redis, own)));
    }
    IprotoSocket box = server.connect();
    var own = new Random(random.nextLong());
    clients.add(() -> repeat(() -> useSpace(box, own)));
    Concurrently.run(clients);
  }

  private boolean repeat(Runnable batch) {
    for (int i = 0; i < BATCHES; i++) {
      batch.run();
      clock.advance(Duration.ofMillis(1));
    }
    return true;
  }

  private static void sendBatch(RespClient redis, Random random) {
    var batch = new ArrayList<List<String>>();
    for (int i = 0; i < 16; i++) {
      List<String> words =
          List.of(
              fill(
                      random.nextInt(400) == 0 ? any(RARE_COMMANDS, random) : anyCommand(random),
                      random)
                  .split(" "));
      var scripted = new ArrayList<>(List.of("EVAL", "return redis.pcall(unpack(ARGV))", "0"));
      scripted.addAll(words);
      batch.add(random.nextInt(8) == 0 ? scripted : words);
    }
    batch.add(List.of("SQL", fill(any(STATEMENTS, random), random)));
    if (random.nextInt(4) == 0) {
      batch.addFirst(List.of("MULTI"));
      batch.add(List.of("EXEC"));
    }
    assertThat(redis.pipeline(batch))
        .filteredOn(Resp::isError)
        .map(Resp::text)
        .allMatch(error ->
            error.matches(
                ".*(would not fit|Duplicate key|no such key|not an integer|are the same|WRONGTYPE|maxmemory|[Ss]av|truncated|not allowed|EXECABORT).*"));
  }

  private static void useSpace(IprotoSocket box, Random random) {
    String error = box.eval(fill(any(PROCEDURES, random), random)).error();
    assertThat(error == null ? "" : error).matches("|Duplicate key.*|.*maxmemory.*");
    List<?> rows = box.select(USERS).data();
    assertThat(rows.stream().map(row -> ((List<?>) row).get(2)).filter(Objects::nonNull))
        .doesNotHaveDuplicates();
  }

  private static String anyCommand(Random random) {
    return any(
        COMMANDS.subList(0, 1 + random.nextInt(random.nextBoolean() ? 2 : COMMANDS.size())),
        random);
  }

  private static String any(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static String fill(String template, Random random) {
    return Pattern.compile("\\$(\\w+)")
        .matcher(template)
        .replaceAll(gap ->
            switch (gap.group(1)) {
              case "k" -> (random.nextInt(8) == 0 ? "other:" : "user:") + (random.nextInt(IDS) - 9);
              case "i" -> Integer.toString(random.nextInt(IDS) - 9);
              case "n" -> "n" + random.nextInt(5);
              case "e" -> "e" + random.nextInt(IDS);
              case "a" -> Integer.toString(random.nextInt(6));
              case "t" -> Integer.toString(1 + random.nextInt(150));
              default -> "x".repeat(1 + random.nextInt(500));
            });
  }

  private static void compare(RespClient redis, IprotoSocket box) {
    List<?> shown =
        box.eval(
                """
                local counts, all = {}, {}
                for id = 0, 2 do
                  counts[id + 1], all[id + 1] = users.index[id]:count(), users.index[id]:select()
                end
                return counts, unpack(all)
                """)
            .data();
    List<User> users = scan(redis);
    Comparator<User> byId = Comparator.comparingLong(User::id);
    long count = users.size();

    assertThat(users).map(User::email).filteredOn(Objects::nonNull).doesNotHaveDuplicates();
    assertThat(shown)
        .isEqualTo(
            List.of(
                List.of(count, count, count),
                rows(users, byId),
                rows(
                    users,
                    Comparator.comparing(User::email, Comparator.nullsFirst(String::compareTo))
                        .thenComparing(byId)),
                rows(
                    users,
                    Comparator.comparing(User::age, Comparator.nullsFirst(Long::compareTo))
                        .thenComparing(User::name)
                        .thenComparing(byId))));
  }

  private static List<List<?>> rows(List<User> users, Comparator<User> order) {
    return users.stream()
        .sorted(order)
        .<List<?>>map(user -> Arrays.asList(user.id, user.name, user.email, user.age))
        .toList();
  }

  /// It throws if a key does not fit.
  private static List<User> scan(RespClient redis) {
    List<String> keys = redis.query("KEYS", "user:*").texts();
    List<Resp> hashes =
        redis.pipeline(
            keys.stream().map(key -> List.of("HMGET", key, "name", "email", "age")).toList());
    return IntStream.range(0, keys.size())
        .mapToObj(i ->
            new User(
                Long.parseLong(keys.get(i).substring("user:".length())),
                Objects.requireNonNull(hashes.get(i).get(0).payload()),
                hashes.get(i).get(1).payload(),
                hashes.get(i).get(2).isNull()
                    ? null
                    : Long.parseUnsignedLong(hashes.get(i).get(2).text())))
        .toList();
  }

  private record User(long id, String name, @Nullable String email, @Nullable Long age) {}
}
