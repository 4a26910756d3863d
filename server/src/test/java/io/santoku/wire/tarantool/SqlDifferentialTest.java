package io.santoku.wire.tarantool;

import io.santoku.wire.randomsql.Shapes;
import io.santoku.wire.randomsql.SqlStatement;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Runs the same random SQL on Santoku and on Tarantool. For a long run:
///
///     scripts/mvn test -Ppeers -pl server -am -Dtest=SqlDifferentialTest -Dsql.scripts=2000 -Dsql.seed=7
///
/// Tarantool 2.6 has faults of its own, and its answer is left out where it shows one:
///
/// - It gives other rows with its indexes than without. Either answer is accepted.
/// - It finds a type mismatch in a well-typed statement, as when it looks for -1 in an unsigned
///   index, or keeps a parameter or the result of `ROUND` in a temporary table.
/// - It complains that the subquery of an `EXISTS` has more than one row, or a `LIMIT`.
/// - It refuses some changes of a primary key, and some `COLLATE` clauses in a compound query.
/// - It crashes, as on some left joins with a subquery.
@Tag("peers")
class SqlDifferentialTest implements SqlScripts.Reference {
  private static final String OWN_FAULT =
      "(?s)(18|23|38|94|171): .*|.*(Expression subquery|COLLATE clause).*";

  @TempDir Path directory;

  private RealTarantool tarantool;
  private IprotoSocket theirs;

  @Test
  void answersAreTheSame() throws Exception {
    startTarantool();
    try (var santoku = new AppServer(directory, AppServer.OPEN_TO_GUEST)) {
      new SqlScripts(Shapes.RIGHT_IN_TARANTOOL, santoku.connect(), this).compare(90);
    }
  }

  @AfterEach
  void stopTarantool() {
    theirs.close();
    tarantool.close();
  }

  private void startTarantool() throws Exception {
    tarantool = new RealTarantool(directory, "");
    theirs = new IprotoSocket(tarantool.port());
  }

  @Override
  public Optional<String> answer(SqlStatement statement) throws Exception {
    return ask(statement, statement.text());
  }

  @Override
  public Optional<String> reconsider(
      SqlStatement statement, Optional<String> expected, String actual) throws Exception {
    Optional<String> withoutIndexes = ask(statement, statement.textWithoutIndexes());
    if (withoutIndexes.isEmpty()) {
      return withoutIndexes;
    }
    // Its temporary tables also turn sums of integers into doubles.
    boolean agrees =
        Stream.of(expected, withoutIndexes)
            .flatMap(Optional::stream)
            .anyMatch(answer -> answer.replace(".0", "").equals(actual.replace(".0", "")));
    return agrees ? Optional.of(actual) : withoutIndexes;
  }

  private Optional<String> ask(SqlStatement statement, String text) throws Exception {
    try {
      return Optional.of(SqlScripts.answer(theirs, statement, text))
          .filter(answer -> !answer.matches(OWN_FAULT));
    } catch (UncheckedIOException crashed) {
      // It comes back with its tables, from its log.
      stopTarantool();
      startTarantool();
      return Optional.empty();
    }
  }
}
