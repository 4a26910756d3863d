package io.santoku.wire.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.ToolRun;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SqlShellTest {
  @AutoClose final ServerUnderTest server = ServerUnderTest.start();

  @Test
  void alignsRowsAndDisarmsControlCharacters() {
    ToolRun run =
        pipe(
            """
            CREATE TABLE t (id INT PRIMARY KEY, -- a comment; with a semicolon
              name STRING, raw VARBINARY);
            INSERT INTO t VALUES (1, 'a;
            b', X'FF00'), (100, CHAR(27) || '日本', NULL); SELECT * FROM t
            """);
    assertThat(run.output())
        .isEqualTo(
            """
            OK
            2 rows changed
            ID  | NAME     | RAW
            ----+----------+--------
              1 | a;\\nb    | X'FF00'
            100 | \\x1B日本 | NULL
            (2 rows)
            """);
    assertThat(run.status()).isZero();
  }

  @Test
  void keepsATriggersBodyWholeAndDescribesTables() {
    ToolRun run =
        pipe(
            """
            CREATE TABLE t (id INT PRIMARY KEY, name STRING);
            CREATE INDEX by_name ON t (name);
            CREATE TRIGGER g AFTER INSERT ON t FOR EACH ROW BEGIN
              SELECT CASE WHEN TRUE THEN 1 END;
              SELECT 2;
            END;
            \\d
            \\d t
            """);
    assertThat(run.errors()).isEmpty();
    assertThat(run.output())
        .contains("table\n-----\nT\n")
        .containsPattern("NAME +\\| string +\\| TRUE")
        .containsPattern("BY_NAME +\\| NAME +\\| FALSE");
  }

  @Test
  void stopsAtTheFirstErrorAndRunsATransactionWholeOrNotAtAll() {
    pipe("CREATE TABLE t (id INT PRIMARY KEY);");
    String start = "START TRANSACTION; INSERT INTO t VALUES (1);";
    ToolRun failed = pipe(start + "INSERT INTO t VALUES (1); COMMIT; INSERT INTO t VALUES (2);");
    assertThat(failed.status()).isOne();
    assertThat(failed.errors()).contains("Duplicate key", "statement 3");
    assertThat(pipe(start).errors()).contains("no COMMIT");
    assertThat(pipe(start + "ROLLBACK; SELECT * FROM t").output()).endsWith("(0 rows)\n");
    assertThat(pipe(start + "COMMIT; SELECT * FROM t").output()).endsWith("(1 row)\n");
  }

  @Test
  void logsIn() {
    try (RespClient client = server.connect()) {
      client.call("ACL", "SETUSER", "ann", "on", ">secret", "+@sql");
      client.call("CONFIG", "SET", "requirepass", "other");
    }
    assertThat(pipe("SELECT 1").errors()).contains("NOAUTH");
    ToolRun run =
        ToolRun.in(
            Map.of("SANTOKU_PASSWORD", "secret"),
            "sql",
            "--port",
            server.port(),
            "--user",
            "ann",
            "-e",
            "SELECT 1");
    assertThat(run.output()).endsWith("(1 row)\n");
  }

  private ToolRun pipe(String input) {
    return ToolRun.reading(input, Map.of(), "sql", "--port", server.port());
  }
}
