package io.santoku.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnAdditionTest extends SqlFixture {
  @BeforeEach
  void createTable() {
    run("CREATE TABLE t (id INT PRIMARY KEY, a INT)", "INSERT INTO t VALUES (1, 10), (2, 20)");
  }

  @Test
  void theRowsThatWereThereHaveNull() {
    run(
        "ALTER TABLE t ADD COLUMN b INT",
        "ALTER TABLE t ADD c STRING COLLATE \"unicode_ci\"",
        "CREATE INDEX c ON t (c)",
        "INSERT INTO t VALUES (3, 30, 3, 'X')",
        "UPDATE t SET c = 'x' WHERE id = 2");
    assertThat(rows("SELECT * FROM t")).isEqualTo("1,10,null,null 2,20,null,x 3,30,3,X");
    assertThat(rows("SELECT id FROM t WHERE c = 'x'")).isEqualTo("2 3");
    assertThat(rows("SELECT id FROM t WHERE c IS NULL")).isEqualTo("1");
  }

  @Test
  void anEmptyTableMayGetARequiredColumn() {
    run(
        "DELETE FROM t",
        "ALTER TABLE t ADD b INT NOT NULL DEFAULT 5",
        "INSERT INTO t (id) VALUES (1)");
    assertThat(rows("SELECT * FROM t")).isEqualTo("1,null,5");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT 1                            | b INT DEFAULT 1 | only an empty table
          SELECT 1                            | b INT NOT NULL  | only an empty table
          SELECT 1                            | b INT UNIQUE    | use ADD CONSTRAINT
          SELECT 1                            | a INT           | duplicate
          SELECT * FROM t                     | b INT           | it would have more columns
          SELECT b FROM t, (SELECT 1 AS b) s  | b INT           | ambiguous column name
          """)
  void aRefusalChangesNothing(String view, String column, String reason) {
    run("CREATE VIEW v AS " + view);
    assertThat(error("ALTER TABLE t ADD COLUMN " + column)).contains(reason);
    assertThat(rows("SELECT * FROM t")).isEqualTo("1,10 2,20");
  }
}
