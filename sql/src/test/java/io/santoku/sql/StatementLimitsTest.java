package io.santoku.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.sql.runtime.Limits;
import java.util.Collections;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatementLimitsTest extends SqlFixture {
  private static final String ENDLESS =
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)\n";

  @Test
  void anEndlessQueryRunsOutOfTime() {
    limits = new Limits(1, limits.memoryBytes());
    assertThat(error(ENDLESS + "SELECT count(*) FROM n"))
        .matches("At line \\d at or near position \\d+: .*sql-time-limit.*");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT i FROM n ORDER BY -i",
        "SELECT count(*) FROM n GROUP BY i",
        "SELECT count(DISTINCT i) FROM n",
        "SELECT i FROM n EXCEPT SELECT 0",
        "SELECT 0 IN (SELECT i FROM n)",
        "SELECT count(*) FROM (SELECT DISTINCT i FROM n)",
        "SELECT 1 FROM (SELECT 1) CROSS JOIN n",
        "SELECT group_concat(i) FROM n"
      })
  void whatAQueryKeepsIsLimitedAndGivenBack(String query) {
    limits = new Limits(0, 1 << 20);
    assertThat(error(ENDLESS + query)).contains("At line ", "sql-memory-limit");
    assertThat(rows(counting(2000) + "SELECT count(DISTINCT i) FROM n")).isEqualTo("2000");
  }

  @Test
  void aSortUnderALimitKeepsFewRows() {
    limits = new Limits(0, 0);
    assertThat(rows(counting(50_000) + "SELECT i FROM n ORDER BY i % 1000 DESC LIMIT 2 OFFSET 1"))
        .isEqualTo("1999 2999");
  }

  @Test
  void commonTablesCannotMultiplyWithoutEnd() {
    String doubling =
        IntStream.range(1, 40)
            .mapToObj(i -> ", c%d AS (SELECT a.x FROM c%d a, c%d b)".formatted(i, i - 1, i - 1))
            .collect(joining());
    assertThat(error("WITH c0(x) AS (SELECT 1)" + doubling + " SELECT * FROM c39"))
        .contains("At line 1 ");
  }

  @Test
  void viewsCannotNestWithoutEnd() {
    run("CREATE VIEW v0 AS SELECT 1 AS x");
    assertThatThrownBy(() ->
            IntStream.range(1, 1000)
                .forEach(i -> run("CREATE VIEW v%d AS SELECT x FROM v%d".formatted(i, i - 1))))
        .hasMessageContaining("nested too deeply");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT length(randomblob(9000000))",
        "SELECT sum(id) FROM wide",
        "INSERT INTO wide SELECT id + 10, x FROM wide",
        "SELECT ? = ?, ? = ?, ? = ?"
      })
  void longValuesCountAsMuchWork(String statement) {
    var value = new byte[900_000];
    run("CREATE TABLE wide (id INT PRIMARY KEY, x VARBINARY)");
    IntStream.range(0, 10).forEach(id -> rows("INSERT INTO wide VALUES (?, ?)", (long) id, value));
    var checks = new AtomicInteger();
    onProgress = checks::incrementAndGet;
    rows(statement, Collections.nCopies(6, value).toArray());
    assertThat(checks).hasValueGreaterThan(30);
  }

  @Test
  void aShortTextOverALongViewIsNotCompiledInPassing() {
    run("CREATE VIEW v AS SELECT '" + "x".repeat(100_000) + "' AS x");
    assertThatThrownBy(() -> sql.prepare("SELECT 1 FROM v", 1000))
        .isInstanceOf(CancellationException.class);
    assertThat(rows("SELECT length(x) FROM v")).isEqualTo("100000");
  }
}
