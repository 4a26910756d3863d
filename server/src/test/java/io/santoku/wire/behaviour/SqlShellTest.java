package io.santoku.wire.behaviour;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.server.tool.Tool;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SqlShellTest {
  private record Run(int status, String output, String errors) {}

  @AutoClose final ServerUnderTest server = ServerUnderTest.start();

  @Test
  void alignsRowsAndDisarmsControlCharacters() {
    Run run =
        pipe(
            """
            CREATE TABLE t (id INT PRIMARY KEY, -- a comment; with a semicolon
              name STRING, raw VARBINARY);
            INSERT INTO t VALUES (1, 'a;
            b', X'FF00'), (100, CHAR(27) || '日本', NULL); SELECT * FROM t
            """);
    assertThat(run.output)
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
    assertThat(run.status).isZero();
  }

  @Test
  void keepsATriggersBodyWholeAndDescribesTables() {
    Run run =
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
    assertThat(run.errors).isEmpty();
    assertThat(run.output)
        .contains("table\n-----\nT\n")
        .containsPattern("NAME +\\| string +\\| TRUE")
        .containsPattern("BY_NAME +\\| NAME +\\| FALSE");
  }

  @Test
  void stopsAtTheFirstErrorAndRunsATransactionWholeOrNotAtAll() {
    pipe("CREATE TABLE t (id INT PRIMARY KEY);");
    String start = "START TRANSACTION; INSERT INTO t VALUES (1);";
    Run failed = pipe(start + "INSERT INTO t VALUES (1); COMMIT; INSERT INTO t VALUES (2);");
    assertThat(failed.status).isOne();
    assertThat(failed.errors).contains("Duplicate key", "statement 3");
    assertThat(pipe(start).errors).contains("no COMMIT");
    assertThat(pipe(start + "ROLLBACK; SELECT * FROM t").output).endsWith("(0 rows)\n");
    assertThat(pipe(start + "COMMIT; SELECT * FROM t").output).endsWith("(1 row)\n");
  }

  @Test
  void logsIn() {
    try (RespClient client = server.connect()) {
      client.call("ACL", "SETUSER", "ann", "on", ">secret", "+@sql");
      client.call("CONFIG", "SET", "requirepass", "other");
    }
    assertThat(pipe("SELECT 1").errors).contains("NOAUTH");
    Run run = run("", Map.of("SANTOKU_PASSWORD", "secret"), "--user", "ann", "-e", "SELECT 1");
    assertThat(run.output).endsWith("(1 row)\n");
  }

  private Run pipe(String input) {
    return run(input, Map.of());
  }

  private Run run(String input, Map<String, String> environment, String... options) {
    var output = new ByteArrayOutputStream();
    var errors = new ByteArrayOutputStream();
    var words = new ArrayList<>(List.of("--port", Integer.toString(server.port())));
    words.addAll(List.of(options));
    var console =
        new Tool.Console(
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            new PrintStream(output, true, UTF_8),
            new PrintStream(errors, true, UTF_8),
            environment);
    int status = Objects.requireNonNull(Tool.named("sql")).run(words, console);
    return new Run(status, output.toString(UTF_8), errors.toString(UTF_8));
  }
}
