package io.santoku.wire.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Eventually;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SqlCommandTest {
  private static final String NUMBERS =
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n %s) ";
  private static final String ENDLESS = NUMBERS.formatted("");

  @AutoClose final ServerUnderTest server = ServerUnderTest.start();
  @AutoClose final RespClient client = server.connect();

  @BeforeEach
  void createTable() {
    assertThat(sql("CREATE TABLE t (id INT PRIMARY KEY, name STRING)")).isEqualTo(":1");
  }

  @Test
  void aQueryGivesNamesAndThenTypedRows() {
    String query =
        "SELECT 1 AS a, 1.5 AS b, TRUE AS c, NULL AS d, 'x' AS e, 18446744073709551615 AS f";
    String names = "*2\r\n*6\r\n$1\r\nA\r\n$1\r\nB\r\n$1\r\nC\r\n$1\r\nD\r\n$1\r\nE\r\n$1\r\nF\r\n";
    assertThat(client.call("SQL", query))
        .isEqualTo(
            names
                + "*6\r\n:1\r\n$3\r\n1.5\r\n:1\r\n$-1\r\n$1\r\nx\r\n$20\r\n18446744073709551615\r\n");
    assertThat(client.resp3().call("SQL", query))
        .isEqualTo(names + "*6\r\n:1\r\n,1.5\r\n#t\r\n_\r\n$1\r\nx\r\n(18446744073709551615\r\n");
  }

  @Test
  void parametersTakeTheTypesOfTheirPlaces() {
    assertThat(sql("INSERT INTO t VALUES (?, ?), (?, ?)", 42, "007", 43, "'); --")).isEqualTo(":2");
    assertThat(column("SELECT name FROM t WHERE id = ?", 42)).containsExactly("007");
    assertThat(column("SELECT id FROM t WHERE name = ?", "7")).isEmpty();
    assertThat(column("SELECT name FROM t ORDER BY id DESC LIMIT ?", 1)).containsExactly("'); --");
    assertThat(sql("INSERT INTO t VALUES (?, ?)", "x", "y")).contains("Type mismatch");
    assertThat(sql("SELECT ?")).contains("parameters is 1, not 0");
    assertThat(sql("SELECT '\u00ff'")).contains("not UTF-8");
  }

  @Test
  void statementsTakeEffectOnceAndInOrderWhereverTheyRun() {
    var requests = new ArrayList<List<?>>();
    for (int i = 0; i < 100; i++) {
      int rows = i % 20 == 0 ? 10_000 : 1;
      requests.add(
          List.of(
              "SQL",
              "INSERT INTO t "
                  + NUMBERS.formatted("WHERE i < " + rows)
                  + "SELECT ? + i, NULL FROM n",
              i * 10_000));
      requests.add(List.of("SQL", "SELECT max(id) FROM t"));
    }
    List<Resp> replies = client.pipeline(requests);
    for (int i = 0; i < 100; i++) {
      long rows = replies.get(2 * i).asLong();
      assertThat(rows).isEqualTo(i % 20 == 0 ? 10_000 : 1);
      assertThat(replies.get(2 * i + 1).get(1).get(0).asLong()).isEqualTo(i * 10_000L + rows);
    }
    assertThat(column("SELECT id FROM t")).hasSize(50_095).doesNotHaveDuplicates();
  }

  @Test
  void aPipelineOfMiddlingQueriesIsAnsweredWhole() {
    List<?> request =
        List.of("SQL", NUMBERS.formatted("WHERE i < 1000") + "SELECT count(*) FROM n");
    assertThat(client.pipeline(Collections.nCopies(100, request)))
        .allSatisfy(reply -> assertThat(reply.get(1).texts()).containsExactly("1000"));
  }

  @Test
  void longQueriesSeeWholeTransfersWhileTheSchemaChanges() {
    sql("CREATE TABLE accounts (id INT PRIMARY KEY, balance INT)");
    sql("INSERT INTO accounts " + NUMBERS.formatted("WHERE i < 10000") + "SELECT i, 0 FROM n");
    String transfer =
        "UPDATE accounts SET balance = balance + CASE WHEN id = ? THEN -1 ELSE 1 END"
            + " WHERE id IN (?, ?)";
    var isOver = new AtomicBoolean();
    var transfers =
        CompletableFuture.runAsync(() -> {
          try (RespClient writer = server.connect()) {
            for (int i = 0; !isOver.get(); i = (i + 1) % 5000) {
              assertThat(writer.query("SQL", transfer, i + 1, i + 1, 10_000 - i).asLong())
                  .isEqualTo(2);
            }
          }
        });
    try {
      for (int i = 0; i < 10; i++) {
        assertThat(column("SELECT sum(balance) FROM accounts")).containsExactly("0");
        assertThat(sql(i % 2 == 0 ? "CREATE INDEX i ON t (name)" : "DROP INDEX i ON t"))
            .isEqualTo(":1");
      }
    } finally {
      isOver.set(true);
    }
    transfers.join();
  }

  @Test
  void anEndlessQueryHoldsUpNobodyAndEndsWithTheServer() {
    sql("INSERT INTO t VALUES (1, 'a')");
    try (RespClient slow = server.connect()) {
      slow.send("SQL", ENDLESS + "SELECT count(*) FROM n, t");
      assertThat(slow.staysSilentFor(Duration.ofMillis(100))).isTrue();
      assertThat(sql("INSERT INTO t VALUES (2, 'b')")).isEqualTo(":1");
      assertThat(client.call("EVAL", "return 1", 0)).isEqualTo(":1\r\n");
      server.stop();
    }
  }

  @Test
  void aWriteIsUndoneWhenItsClientLeaves() {
    client.call("CONFIG", "SET", "sql-time-limit", 0);
    try (RespClient slow = server.connect()) {
      slow.send("SQL", "INSERT INTO t " + ENDLESS + "SELECT i, NULL FROM n WHERE i < 5");
      assertThat(slow.staysSilentFor(Duration.ofMillis(100))).isTrue();
    }
    assertThat(column("SELECT id FROM t")).isEmpty();
  }

  @Test
  void limitsApplyAsSoonAsTheyAreSet() {
    client.call("CONFIG", "SET", "sql-memory-limit", "1mb");
    assertThat(sql(ENDLESS + "SELECT i FROM n")).contains("sql-memory-limit");
    client.call("CONFIG", "SET", "sql-time-limit", 20);
    assertThat(sql(ENDLESS + "SELECT count(*) FROM n")).contains("sql-time-limit");
  }

  @Test
  void aFullServerStillReadsAndDeletes() {
    sql("INSERT INTO t VALUES (1, 'a')");
    client.call("CONFIG", "SET", "maxmemory", 1);
    assertThat(sql("INSERT INTO t VALUES (2, 'b')")).startsWith("-OOM");
    assertThat(inMulti("INSERT INTO t VALUES (2, 'b')").get(0).text()).startsWith("OOM");
    assertThat(column("SELECT id FROM t")).containsExactly("1");
    assertThat(sql("/* all */ DELETE FROM t")).isEqualTo(":1");
  }

  @Test
  void aPauseOfWritesLetsQueriesThrough() {
    client.call("CLIENT", "PAUSE", 600_000, "WRITE");
    try (RespClient writer = server.connect()) {
      writer.send("SQL", "INSERT INTO t VALUES (1, 'a')");
      assertThat(writer.staysSilentFor(Duration.ofMillis(100))).isTrue();
      assertThat(column("SELECT id FROM t")).isEmpty();
      client.call("CLIENT", "UNPAUSE");
      assertThat(writer.read().asLong()).isOne();
    }
  }

  @Test
  void aTransactionLivesInsideMulti() {
    assertThat(sql("START TRANSACTION")).contains("inside MULTI");
    inMulti(
        "START TRANSACTION",
        "INSERT INTO t VALUES (1, 'a')",
        "SAVEPOINT s",
        "INSERT INTO t VALUES (2, 'b')",
        "ROLLBACK TO s",
        "COMMIT");
    Resp failed =
        inMulti(
            "START TRANSACTION",
            "INSERT INTO t VALUES (3, 'c')",
            "INSERT INTO t VALUES (1, 'again')",
            "INSERT INTO t VALUES (4, 'd')",
            "COMMIT");
    assertThat(failed.get(3).text()).contains("an earlier statement");
    assertThat(failed.get(4).text()).contains("rolled back");
    assertThat(inMulti("START TRANSACTION", "INSERT INTO t VALUES (5, 'e')").text())
        .contains("had no COMMIT");
    assertThat(column("SELECT id FROM t")).containsExactly("1");
  }

  @Test
  void deferredForeignKeysAreCheckedAtCommit() {
    sql("CREATE TABLE c (id INT PRIMARY KEY REFERENCES t DEFERRABLE INITIALLY DEFERRED)");
    inMulti(
        "START TRANSACTION", "INSERT INTO c VALUES (1)", "INSERT INTO t VALUES (1, 'a')", "COMMIT");
    assertThat(inMulti("START TRANSACTION", "INSERT INTO c VALUES (2)", "COMMIT").get(2).text())
        .contains("deferred foreign keys");
    assertThat(column("SELECT id FROM c")).containsExactly("1");
  }

  @Test
  void aScriptsFailureRollsBackItsTransactionWithItsKeys() {
    String script =
        """
        redis.call('sql', 'INSERT INTO t VALUES (?, ?)', 1, 'kept')
        redis.call('sql', 'START TRANSACTION')
        redis.call('set', 'key', 'undone')
        redis.call('sql', 'INSERT INTO t VALUES (2, NULL)')
        error('failed')
        """;
    assertThat(client.query("EVAL", script, 0).text()).contains("failed");
    assertThat(column("SELECT name FROM t")).containsExactly("kept");
    assertThat(client.query("GET", "key").isNull()).isTrue();
  }

  @Test
  void aReadOnlyScriptRunsOnlyQueries() {
    String script = "return redis.call('sql', ARGV[1])";
    assertThat(client.query("EVAL_RO", script, 0, "SELECT 7").get(1).get(0).asLong()).isEqualTo(7);
    assertThat(client.query("EVAL_RO", script, 0, "DELETE FROM t").text()).contains("read-only");
    assertThat(client.query("EVAL_RO", script, 0, "DROP TABLE t").text()).contains("read-only");
  }

  @Test
  void aScriptCanBeKilledInAQuery() {
    client.call("CONFIG", "SET", "busy-reply-threshold", 10);
    try (RespClient slow = server.connect()) {
      slow.send("EVAL", "return redis.call('sql', ARGV[1])", 0, ENDLESS + "SELECT count(*) FROM n");
      Eventually.eventually(() -> assertThat(client.query("SCRIPT", "KILL")).isEqualTo(Resp.OK));
      assertThat(slow.read().text()).contains("killed");
    }
  }

  @Test
  void aScriptMayBeTheFirstToUseSql() {
    try (var fresh = ServerUnderTest.start();
        RespClient first = fresh.connect()) {
      assertThat(first.query("EVAL", "return redis.call('sql', 'SELECT 7')[2][1]", 0).asLong())
          .isEqualTo(7);
    }
  }

  private String sql(String statement, Object... parameters) {
    return run(statement, parameters).wire().strip();
  }

  private List<String> column(String query, Object... parameters) {
    Resp reply = run(query, parameters);
    assertThat(reply.isError()).as("%s", reply).isFalse();
    return reply.elements().stream().skip(1).map(row -> row.get(0).text()).toList();
  }

  private Resp run(String statement, Object... parameters) {
    return client.query("SQL", statement, List.of(parameters));
  }

  private Resp inMulti(String... statements) {
    client.call("MULTI");
    Stream.of(statements).forEach(this::run);
    return client.query("EXEC");
  }
}
