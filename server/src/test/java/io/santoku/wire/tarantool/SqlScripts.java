package io.santoku.wire.tarantool;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.randomsql.Shapes;
import io.santoku.wire.randomsql.SqlScript;
import io.santoku.wire.randomsql.SqlStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Runs random scripts on Santoku and on a reference, and compares their answers. `-Dsql.seed=N`
/// sets the first seed, and `-Dsql.scripts=N` how many are run.
final class SqlScripts {
  private static final long FIRST_SEED = Long.getLong("sql.seed", 1);
  private static final int SCRIPTS = Integer.getInteger("sql.scripts", 15);
  private static final int MAX_DIFFERENCES = 20;
  private static final String BROKEN_CONSTRAINT =
      "\\d+: .*(Duplicate key|constraint failed|refused).*";

  interface Reference {
    /// Empty if it could not run the statement.
    Optional<String> answer(SqlStatement statement) throws Exception;

    /// Its last word on a query to which it first gave another answer than Santoku.
    default Optional<String> reconsider(SqlStatement query, Optional<String> first, String actual)
        throws Exception {
      return first;
    }
  }

  private final Shapes shapes;
  private final IprotoSocket santoku;
  private final Reference reference;
  private final List<String> differences = new ArrayList<>();
  private int statements;
  private int agreed;
  private int agreedOnRows;

  SqlScripts(Shapes shapes, IprotoSocket santoku, Reference reference) {
    this.shapes = shapes;
    this.santoku = santoku;
    this.reference = reference;
  }

  /// The rows, the number of changes, or the error's number and text.
  static String answer(IprotoSocket server, SqlStatement statement, String text) {
    IprotoSocket.Answer answer = server.execute(text, statement.parameters().toArray());
    if (answer.error() != null) {
      return answer.shown();
    }
    return statement.isQuery()
        ? statement.show(answer.data())
        : "changed " + ((Map<?, ?>) answer.body().get(0x42L)).get(0L);
  }

  static boolean isError(String answer) {
    return Character.isDigit(answer.charAt(0));
  }

  void compare(int minPercentCompared) throws Exception {
    for (int i = 0; i < SCRIPTS && differences.size() < MAX_DIFFERENCES; i++) {
      run(FIRST_SEED + i);
    }
    assertThat(differences).isEmpty();
    assertThat(100L * agreed / statements)
        .as("percent compared")
        .isGreaterThanOrEqualTo(minPercentCompared);
    assertThat(agreedOnRows).isGreaterThan(agreed / 3);
  }

  private void run(long seed) throws Exception {
    SqlStatement lastWrite = null;
    boolean isSameData = true;
    for (SqlStatement statement : SqlScript.of(seed, shapes)) {
      statements++;
      if (!isSameData && !statement.text().startsWith("DROP")) {
        continue;
      }
      Optional<String> expected = reference.answer(statement);
      if (expected.isEmpty() && !statement.isQuery()) {
        continue;
      }
      String actual = answer(santoku, statement, statement.text());
      if (statement.isQuery() && !expected.equals(Optional.of(actual))) {
        expected = reference.reconsider(statement, expected, actual);
      }
      boolean agrees = expected.isPresent() && agree(statement, expected.get(), actual);
      // Every query is valid, whatever the reference says.
      boolean isWrong =
          (expected.isPresent() && !agrees) || (statement.isQuery() && isError(actual));
      if (isWrong && isSameData) {
        differences.add(
            "%nseed %d: %s%n  expected: %.2000s%n  actual:   %.2000s%n  last write: %s"
                .formatted(seed, statement, expected.orElse("rows"), actual, lastWrite));
      }
      isSameData &= !isWrong;
      agreed += agrees ? 1 : 0;
      agreedOnRows += agrees && actual.startsWith("[[") ? 1 : 0;
      lastWrite = statement.isQuery() ? lastWrite : statement;
    }
  }

  /// Of several broken constraints, any may be the one that is reported. Tarantool counts a
  /// replaced row twice in some tables and once in others.
  private static boolean agree(SqlStatement statement, String expected, String actual) {
    if (expected.matches(BROKEN_CONSTRAINT)) {
      return actual.matches(BROKEN_CONSTRAINT);
    }
    return statement.text().matches("(UPDATE OR )?REPLACE.*")
        ? isError(expected) == isError(actual)
        : expected.equals(actual);
  }
}
