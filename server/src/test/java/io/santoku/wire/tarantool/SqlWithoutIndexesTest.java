package io.santoku.wire.tarantool;

import io.santoku.wire.randomsql.Shapes;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Runs the same [random SQL][SqlScripts] on two Santokus, of which one can use no index.
class SqlWithoutIndexesTest {
  @Test
  void indexesChangeNoAnswer(@TempDir Path first, @TempDir Path second) throws Exception {
    try (var indexed = new AppServer(first, AppServer.OPEN_TO_GUEST);
        var plain = new AppServer(second, AppServer.OPEN_TO_GUEST)) {
      IprotoSocket withoutIndexes = plain.connect();
      SqlScripts.Reference reference =
          statement -> {
            String text = statement.textWithoutIndexes();
            return Optional.of(
                text.isEmpty() ? "changed 1" : SqlScripts.answer(withoutIndexes, statement, text));
          };
      new SqlScripts(Shapes.ALL, indexed.connect(), reference).compare(100);
    }
  }
}
