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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT b FROM t GROUP BY b HAVING max(id) > ?                  | integer
          SELECT 1 FROM t WHERE coalesce(a, 0.5) > ?                     | number
          SELECT 1 FROM t WHERE greatest(c, ?) = 3                       | double
          SELECT 1 FROM t WHERE ? IN (id, a)                             | integer
          SELECT 1 FROM t WHERE ? BETWEEN least(a, id) AND 2             | integer
          SELECT 1 FROM (SELECT -min(a) AS m FROM t) WHERE m = ?         | integer
          SELECT 1 WHERE (SELECT max(b) FROM t) = ?                      | string
          SELECT 1 FROM t WHERE CASE WHEN a > 1 THEN a ELSE NULL END = ? | integer
          SELECT CASE WHEN a > 1 THEN a ELSE ? END FROM t                | integer
          SELECT id FROM t EXCEPT SELECT ?                               | integer
          SELECT 1 FROM t WHERE id IN (SELECT ?)                         | integer
          UPDATE t SET a = nullif(?, '')                                 | integer
          INSERT INTO u VALUES (9, nullif(?, ''))                        | integer
          """)
  void aParameterTakesItsTypeThroughWhatOnlyPassesValuesOn(String statement, String type) {
    assertThat(sql.prepare(statement).parameterTypes()).map(FieldType::label).containsExactly(type);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          v = 5          | 1 2
          v <= 5         | 1 2
          v = 5 OR v = 6 | 1 2 3
          v IN (5, 6)    | 1
          """)
  void anIndexDoesNotHideTheStringsThatEqualANumber(String condition, String ids) {
    run(
        "CREATE TABLE s (id INT PRIMARY KEY, v SCALAR UNIQUE)",
        "INSERT INTO s VALUES (1, 5), (2, '5'), (3, '6')");
    assertThat(rows("SELECT id FROM s WHERE " + condition + " ORDER BY id + 0")).isEqualTo(ids);
    assertThat(rows("SELECT id FROM s NOT INDEXED WHERE " + condition)).isEqualTo(ids);
  }

  @Test
  void anAggregateBelongsToTheQueryThatReadsAMergedColumn() {
    assertThat(rows("SELECT (SELECT sum(k) FROM (SELECT t.id AS k FROM u)) FROM t"))
        .isEqualTo("3 6 9 12");
    assertThat(rows("SELECT (SELECT sum(v.k)) FROM (SELECT 1 AS k FROM t) v")).isEqualTo("4");
  }
}
