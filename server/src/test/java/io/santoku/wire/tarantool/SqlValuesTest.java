package io.santoku.wire.tarantool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.randomsql.SqlStatement;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Operators, casts and functions at their edges, from the table in `sql-values.txt`.
class SqlValuesTest {
  static final String TABLE =
      """
      box.execute([[CREATE TABLE t (id INTEGER PRIMARY KEY, i INTEGER, u UNSIGNED, d DOUBLE,
          n NUMBER, s STRING, b BOOLEAN, v VARBINARY, x SCALAR)]])
      """;

  private static final String ARROW = " → ";
  private static final String UNLIKE_TARANTOOL = "≠ ";

  @TempDir Path directory;

  @Test
  void santokuGivesEachAnswer() throws Exception {
    try (var santoku = new AppServer(directory, AppServer.OPEN_TO_GUEST + TABLE)) {
      IprotoSocket client = santoku.connect();
      Stream<String> cases = cases().map(line -> line.replace(UNLIKE_TARANTOOL, ""));
      assertThat(wrongAnswers(client, cases)).isEmpty();
    }
  }

  @Test
  @Tag("peers")
  void tarantoolGivesEachAnswerThatIsNotMarked() throws Exception {
    try (var tarantool = new RealTarantool(directory, TABLE);
        var client = new IprotoSocket(tarantool.port())) {
      Stream<String> cases = cases().filter(line -> !line.startsWith(UNLIKE_TARANTOOL));
      assertThat(wrongAnswers(client, cases)).isEmpty();
    }
  }

  /// The first error, or else the row of the last statement.
  static String answer(IprotoSocket client, String question) {
    IprotoSocket.Answer answer = null;
    String statements = question.contains(";") ? question : "SELECT " + question;
    for (String statement : statements.split(";", -1)) {
      answer = client.execute(statement);
      if (answer.error() != null) {
        return answer.shown();
      }
    }
    List<?> row = (List<?>) answer.data().getFirst();
    return String.join(", ", row.stream().map(SqlStatement::showExactly).toList());
  }

  private static List<String> wrongAnswers(IprotoSocket client, Stream<String> cases) {
    var wrong = new ArrayList<String>();
    for (String line : cases.toList()) {
      String[] questionAndAnswer = line.split(ARROW, 2);
      String answer = answer(client, questionAndAnswer[0]);
      if (!answer.equals(questionAndAnswer[1])) {
        wrong.add("%n%s, but got %s".formatted(line, answer));
      }
    }
    return wrong;
  }

  private static Stream<String> cases() throws IOException {
    try (InputStream table = SqlValuesTest.class.getResourceAsStream("sql-values.txt")) {
      return new String(table.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isEmpty() && !line.startsWith("#"));
    }
  }
}
