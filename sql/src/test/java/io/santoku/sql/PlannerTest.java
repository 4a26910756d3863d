package io.santoku.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.tuple.FieldType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannerTest extends SqlFixture {
  @BeforeEach
  void createTables() {
    run(
        "CREATE TABLE t (id INT PRIMARY KEY, a INT, b STRING, c DOUBLE)",
        "CREATE INDEX ab ON t (a, b)",
        "CREATE INDEX b ON t (b)",
        "CREATE TABLE u (id INT PRIMARY KEY, x INT)",
        "INSERT INTO t VALUES (1, 2, 'pear', 1), (2, 2, 'apple', 2), (3, 1, 'peach', 2), (4, NULL, NULL, 3)",
        "INSERT INTO u VALUES (1, 2), (2, 2), (3, NULL)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          id = 2                        | SEARCH TABLE T USING PRIMARY KEY (ID=?)           | 2
          id > 1.5 AND id <= 3          | SEARCH TABLE T USING PRIMARY KEY (ID>? AND ID<=?) | 2 3
          id IN (3, 1, 1.0, NULL)       | SEARCH TABLE T USING PRIMARY KEY (ID=?)           | 1 3
          id = 4 OR id = 1              | SEARCH TABLE T USING PRIMARY KEY (ID=?)           | 1 4
          id = '3'                      | SEARCH TABLE T USING PRIMARY KEY (ID=?)           | 3
          a = 2 AND b > 'b'             | SEARCH TABLE T USING INDEX AB (A=? AND B>?)       | 1
          (a, b) = (2, 'apple')         | SEARCH TABLE T USING INDEX AB (A=? AND B=?)       | 2
          a IS NULL                     | SEARCH TABLE T USING INDEX AB (A=?)               | 4
          a < 2                         | SEARCH TABLE T USING INDEX AB (A<?)               | 3
          b LIKE 'pea_%'                | SEARCH TABLE T USING INDEX B (B>=? AND B<?)       | 3 1
          b = 'PEAR' COLLATE "unicode_ci" | SCAN TABLE T                                    | 1
          c = 2                         | SCAN TABLE T                                      | 2 3
          """)
  void anIndexServesWhatItCan(String condition, String expectedPlan, String ids) {
    assertThat(plan("SELECT id FROM t WHERE " + condition)).containsExactly(expectedPlan);
    assertThat(rows("SELECT id FROM t WHERE " + condition)).isEqualTo(ids);
  }

  @Test
  void anIndexSparesASort() {
    String query = "SELECT id FROM t WHERE a = 2 ORDER BY b DESC, id DESC";
    assertThat(plan(query)).containsExactly("SEARCH TABLE T USING INDEX AB (A=?)");
    assertThat(rows(query)).isEqualTo("1 2");
    assertThat(plan("SELECT id FROM t ORDER BY a, b DESC"))
        .containsExactly("SCAN TABLE T", "USE TEMP B-TREE FOR ORDER BY");
    assertThat(rows("SELECT min(a) FROM t")).isEqualTo("1");
  }

  @Test
  void aJoinUsesAnIndexOrElseAHashTable() {
    assertThat(plan("SELECT * FROM t JOIN u ON t.id = u.x"))
        .containsExactly("SCAN TABLE U", "SEARCH TABLE T USING PRIMARY KEY (ID=?)");
    String unindexed = "SELECT t.id, u.id FROM t LEFT JOIN u ON t.c = u.x";
    assertThat(plan(unindexed)).containsExactly("SCAN TABLE T", "SCAN TABLE U INTO HASH TABLE");
    assertThat(rows(unindexed)).isEqualTo("1,null 2,1 2,2 3,1 3,2 4,null");
  }

  @Test
  void aJoinIsPlannedAgainWhenATableHasGrown() {
    String query = "SELECT * FROM t JOIN u ON t.c = u.x";
    assertThat(plan(query)).endsWith("SCAN TABLE U INTO HASH TABLE");
    run(counting(10_000) + "INSERT INTO u SELECT i + 10, i FROM n");
    assertThat(plan(query)).endsWith("SCAN TABLE T INTO HASH TABLE");
  }

  @Test
  void aConditionReachesTheTablesOfAView() {
    run("CREATE VIEW v (k, twice) AS SELECT id, 2 * a FROM t WHERE c > 1");
    assertThat(plan("SELECT twice FROM v WHERE k = 2"))
        .containsExactly("SEARCH TABLE T USING PRIMARY KEY (ID=?)");
    assertThat(rows("SELECT u.id, twice FROM u LEFT JOIN v ON k = u.id"))
        .isEqualTo("1,null 2,4 3,2");
  }

  @Test
  void aParameterTakesTheTypeOfItsPlace() {
    assertThat(
            sql.prepare("SELECT ? FROM t WHERE b = ? AND id IN (?, ?) AND ? LIMIT ?")
                .parameterTypes())
        .map(FieldType::label)
        .containsExactly("any", "string", "integer", "integer", "boolean", "integer");
    assertThat(sql.prepare("UPDATE t SET c = ? WHERE id = ?").lookup().parameters())
        .containsExactly(1);
  }
}
