package io.santoku.wire.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Concurrently;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SqlOverKeysTest {
  private static final String USERS =
      "CREATE TABLE users (id INTEGER PRIMARY KEY, name STRING NOT NULL, email STRING UNIQUE,"
          + " age UNSIGNED CHECK (age < 200), CHECK (email IS NOT NULL OR age IS NOT NULL)) OVER KEYS 'user:*'";

  @TempDir Path directory;

  @Test
  void checksHoldForKeysOldAndNewAndAfterARestart() {
    try (var server = ServerUnderTest.start("dir " + directory)) {
      RespClient client = server.connect();
      client.query("HSET", "user:1", "name", "Ann", "email", "a@x", "age", 300);
      assertThat(client.query("SQL", USERS).text()).contains("'user:1' (Check constraint failed");
      assertThat(client.query("SQL", "SELECT * FROM users").text()).contains("does not exist");
      client.query("HSET", "user:1", "age", 30);
      assertThat(client.query("SQL", USERS).isError()).isFalse();
    }
    try (var server = ServerUnderTest.start("dir " + directory)) {
      RespClient client = server.connect();
      assertThat(client.query("HINCRBY", "user:1", "age", 170).text()).endsWith("age < 200");
      assertThat(client.query("HEXPIRE", "user:1", 100, "FIELDS", 1, "age").isError()).isFalse();
      assertThat(client.query("HEXPIRE", "user:1", 200, "FIELDS", 1, "email").text())
          .contains("once a field has expired: Check constraint failed");
      assertThat(
              client.query("SQL", "SELECT name FROM users WHERE email = ?", "a@x").get(1).texts())
          .containsExactly("Ann");
    }
  }

  @Test
  void aUserNeedsTheWholePrefix() {
    try (var server = ServerUnderTest.start()) {
      RespClient client = server.connect();
      client.query("SQL", USERS);
      client.query("HSET", "user:1", "name", "Ann", "age", 30);
      client.query("ACL", "SETUSER", "reader", "on", "nopass", "+@all", "%R~user:*");
      client.query("ACL", "SETUSER", "tenant", "on", "nopass", "+@all", "~user:1*");

      client.query("AUTH", "reader", "");
      assertThat(number(client, "SELECT count(*) FROM users")).isOne();
      assertThat(client.query("SQL", "DELETE FROM users").text()).contains("denied");
      client.query("AUTH", "tenant", "");
      assertThat(client.query("SQL", "SELECT count(*) FROM users").text()).contains("denied");
    }
  }

  /// The writer moves money in `MULTI`, while the table is declared, indexed and read.
  @Test
  void everyQuerySeesOneMomentOfALargeTable() throws Exception {
    int accounts = 12_000;
    try (var server = ServerUnderTest.start()) {
      RespClient reader = server.connect();
      RespClient writer = server.connect();
      reader.pipeline(
          IntStream.range(0, accounts)
              .mapToObj(id -> List.of("HSET", "a:" + id, "sum", 0))
              .toList());
      var isReading = new AtomicBoolean(true);
      Concurrently.run(
          List.of(
              () -> transfer(writer, accounts, isReading),
              () -> {
                try {
                  return declareAndRead(reader, accounts);
                } finally {
                  isReading.set(false);
                }
              }));
    }
  }

  private static boolean transfer(RespClient client, int accounts, AtomicBoolean goesOn) {
    var random = new Random(1);
    while (goesOn.get()) {
      List<Resp> replies =
          client.pipeline(
              List.of(
                  List.of("MULTI"),
                  List.of("HINCRBY", "a:" + random.nextInt(accounts), "sum", 1),
                  List.of("HINCRBY", "a:" + random.nextInt(accounts), "sum", -1),
                  List.of("EXEC"),
                  List.of("DBSIZE")));
      assertThat(replies.get(3).elements()).hasSize(2).noneMatch(Resp::isError);
    }
    return true;
  }

  private static boolean declareAndRead(RespClient client, int accounts) {
    assertThat(
            client.pipeline(
                List.of(
                    List.of("SQL", "CREATE TABLE a (id INT PRIMARY KEY, sum INT) OVER KEYS 'a:*'"),
                    List.of("SQL", "CREATE INDEX by_sum ON a (sum)"),
                    List.of("SQL", "CREATE TABLE copied (id INT PRIMARY KEY, sum INT)"),
                    List.of("SQL", "INSERT INTO copied SELECT * FROM a"))))
        .noneMatch(Resp::isError);
    assertThat(number(client, "SELECT sum(sum) FROM copied")).isZero();
    for (int round = 0; round < 10; round++) {
      assertThat(number(client, "SELECT sum(sum) FROM a")).isZero();
      assertThat(
              number(client, "SELECT sum(sum + 1) FROM a INDEXED BY by_sum WHERE sum > -1000000"))
          .isEqualTo(accounts);
    }
    return true;
  }

  private static long number(RespClient client, String query) {
    return client.query("SQL", query).get(1).get(0).asLong();
  }
}
