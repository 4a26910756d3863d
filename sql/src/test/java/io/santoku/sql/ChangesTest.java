package io.santoku.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangesTest extends SqlFixture {
  @BeforeEach
  void createTable() {
    run(
        "CREATE TABLE t (id INT PRIMARY KEY AUTOINCREMENT, name STRING UNIQUE, size INT DEFAULT 7 NOT NULL CHECK (size > 0))",
        "INSERT INTO t (name) VALUES ('a'), ('b')");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          INSERT INTO t VALUES (3, 'c', 1), (4, 'a', 1), (5, 'e', 1)         | 1,a,7 2,b,7
          INSERT OR FAIL INTO t VALUES (3, 'c', 1), (4, 'a', 1), (5, 'e', 1) | 1,a,7 2,b,7 3,c,1
          INSERT OR FAIL INTO t VALUES (3, 'c', 1), (4, 'd', 'big')          | 1,a,7 2,b,7
          UPDATE t SET size = 2 - id                                         | 1,a,7 2,b,7
          UPDATE t SET id = id + 10                                          | 1,a,7 2,b,7
          """)
  void aFailureUndoesAsMuchAsItSays(String statement, String left) {
    error(statement);
    assertThat(rows("SELECT * FROM t")).isEqualTo(left);
  }

  @Test
  void aConflictIsIgnoredOrReplaced() {
    run(
        "INSERT OR IGNORE INTO t VALUES (3, 'a', 1), (4, 'd', NULL), (5, 'e', 0), (6, 'f', 1)",
        "REPLACE INTO t VALUES (1, 'b', NULL)");
    assertThat(rows("SELECT * FROM t")).isEqualTo("1,b,7 6,f,1");
  }

  @Test
  void aRowThatKeepsItsUniqueKeyIsReplacedInOneStep() {
    run("REPLACE INTO t VALUES (1, 'a', 9)");
    assertThat(rows("SELECT row_count(), size FROM t WHERE id = 1")).isEqualTo("1,9");
  }

  @Test
  void anInsertDoesNotSeeItsOwnRows() {
    run("INSERT INTO t (name) SELECT name || name FROM t");
    assertThat(rows("SELECT id, name FROM t")).isEqualTo("1,a 2,b 3,aa 4,bb");
  }

  @Test
  void aStatementThatIsStartedAgainLeavesNoGapInItsSequence() {
    String insert = counting(1000) + "INSERT INTO t (size) SELECT i FROM n";
    onProgress =
        () -> {
          throw new CancellationException();
        };
    assertThatThrownBy(() -> run(insert)).isInstanceOf(CancellationException.class);
    onProgress = () -> {};
    run(insert);
    assertThat(rows("SELECT count(*), max(id) FROM t")).isEqualTo("1002,1002");
  }

  @Test
  void foreignKeysHoldAtTheEndOfAStatementAndTheirActionsCascade() {
    run(
        "CREATE TABLE node (id INT PRIMARY KEY, parent INT REFERENCES node ON DELETE CASCADE, name STRING REFERENCES t (name) ON UPDATE CASCADE ON DELETE SET NULL)",
        "INSERT INTO node VALUES (3, 2, 'a'), (2, 1, 'b'), (1, NULL, 'a'), (4, NULL, 'b')",
        "UPDATE t SET name = 'z' WHERE name = 'a'",
        "DELETE FROM t WHERE name = 'b'");
    assertThat(rows("SELECT id, name FROM node")).isEqualTo("1,z 2,null 3,z 4,null");
    assertThat(error("INSERT INTO node VALUES (5, 9, NULL)"))
        .endsWith("FOREIGN KEY constraint failed");
    run("DELETE FROM node WHERE id = 1");
    assertThat(rows("SELECT id FROM node")).isEqualTo("4");
  }

  @Test
  void triggersSeeBothRowsAndMayRefuseOrSkip() {
    run(
        "CREATE TABLE log (id INT PRIMARY KEY AUTOINCREMENT, change INT)",
        "CREATE TRIGGER guard BEFORE UPDATE OF size ON t FOR EACH ROW BEGIN SELECT CASE WHEN new.size > 99 THEN RAISE(ABORT, 'too big') WHEN old.name = 'a' THEN RAISE(IGNORE) END; END",
        "CREATE TRIGGER audit AFTER UPDATE ON t FOR EACH ROW BEGIN INSERT INTO log (change) VALUES (new.size - old.size); END",
        "UPDATE t SET size = 10");
    assertThat(error("UPDATE t SET size = 60 * id")).endsWith("too big");
    assertThat(rows("SELECT size FROM t")).isEqualTo("7 10");
    assertThat(rows("SELECT change FROM log")).isEqualTo("3");
  }

  @Test
  void aTriggerThatFiresItselfIsStopped() {
    run(
        "CREATE TRIGGER more AFTER INSERT ON t FOR EACH ROW BEGIN INSERT INTO t (size) VALUES (1); END");
    assertThat(error("INSERT INTO t DEFAULT VALUES"))
        .endsWith("too many levels of trigger recursion");
    assertThat(rows("SELECT count(*) FROM t")).isEqualTo("2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          DELETE         | DELETE FROM t WHERE id = 1
          UPDATE OF size | UPDATE t SET size = 1, name = 'y' WHERE id = 1
          """)
  void aForeignKeyGoesByWhatATriggerHasMadeOfTheRow(String event, String statement) {
    run(
        "CREATE TABLE child (name STRING PRIMARY KEY REFERENCES t (name))",
        "CREATE TRIGGER adopt BEFORE "
            + event
            + " ON t FOR EACH ROW BEGIN UPDATE t SET name = 'z' WHERE id = old.id; INSERT INTO child VALUES ('z'); END");
    assertThat(error(statement)).endsWith("FOREIGN KEY constraint failed");
  }

  @Test
  void aWrongDefaultFailsOnlyWhatUsesIt() {
    run(
        "CREATE TABLE d (id INT PRIMARY KEY, x INT DEFAULT (missing(1)))",
        "INSERT INTO d VALUES (1, 1), (2, 2)",
        "DELETE FROM d WHERE id = 1");
    assertThat(error("INSERT INTO d (id) VALUES (3)")).contains("'MISSING' does not exist");
    assertThat(rows("SELECT * FROM d")).isEqualTo("2,2");
  }
}
