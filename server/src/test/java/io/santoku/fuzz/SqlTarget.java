package io.santoku.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.Engine;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.BoxException;
import io.santoku.sql.Sql;
import io.santoku.sql.ddl.Dialect;
import io.santoku.sql.runtime.Limits;
import io.santoku.sql.runtime.Route;
import io.santoku.sql.runtime.SqlSession;
import io.santoku.wire.ManualClock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;

/// SQL statements, one a line, on a few small tables. They are then undone, which must leave the
/// tables as they were.
final class SqlTarget implements FuzzTarget {
  private static final Limits LIMITS = new Limits(0, 8 << 20);
  private static final Object[] PARAMETERS = {1L, "a", null, 2.5, Long.MIN_VALUE};

  /// Unlike a time, a count stops a statement at the same place in every run.
  private static final int MAX_PROGRESS_CHECKS = 20;

  private final Engine engine = new Engine(new ManualClock());
  private final Store store = engine.openStore(1, null);
  private final Catalog catalog = new Catalog(store, engine.allocator());
  private final Transaction transaction = store.newTransaction();
  private final Spaces spaces = new Spaces(catalog, transaction);
  private final Sql sql = new Sql(catalog, () -> LIMITS);
  private final List<String> original;

  SqlTarget() {
    catalog.setDialect(new Dialect());
    catalog.load();
    transaction.beginDynamic();
    Resources.text("schema.sql").lines().forEach(line -> execute(line, new SqlSession()));
    original = contents();
    transaction.commit();
  }

  @Override
  public List<byte[]> seeds() {
    return Arrays.stream(Resources.text("seeds.sql").split("\n\n"))
        .map(seed -> seed.getBytes(UTF_8))
        .toList();
  }

  @Override
  public List<String> words() {
    String all = Resources.text("schema.sql") + Resources.text("seeds.sql");
    return Arrays.stream(all.split("[\\s(),]+")).distinct().map(word -> " " + word + " ").toList();
  }

  @Override
  public void run(byte[] input) {
    var session = new SqlSession();
    transaction.beginDynamic();
    try {
      Transaction.Savepoint start = transaction.makeUndoable();
      boolean hasRun = false;
      try {
        for (String statement : new String(input, UTF_8).lines().toList()) {
          hasRun |= tryToExecute(statement, session);
        }
      } finally {
        spaces.sequences().takingBack(() -> transaction.rollBackTo(start));
      }
      if (hasRun) {
        assertThat(contents()).isEqualTo(original);
      }
    } finally {
      transaction.commit();
    }
  }

  @Override
  public void close() {
    spaces.close();
    transaction.close();
    engine.close();
  }

  private boolean tryToExecute(String statement, SqlSession session) {
    try {
      execute(statement, session);
      return true;
    } catch (BoxException | CancellationException _) {
      return false;
    }
  }

  private List<String> contents() {
    return execute(
        "SELECT * FROM t UNION ALL SELECT *, 0, 0, 0 FROM u INDEXED BY by_t", new SqlSession());
  }

  private List<String> execute(String statement, SqlSession session) {
    var rows = new ArrayList<String>();
    var route =
        new Route() {
          private int checks;

          @Override
          public SqlSession session() {
            return session;
          }

          @Override
          public int accept(Object[] row) {
            String shown = Arrays.deepToString(row);
            rows.add(shown);
            return shown.length();
          }

          @Override
          public void onProgress() {
            if (++checks > MAX_PROGRESS_CHECKS) {
              throw new CancellationException();
            }
          }
        };
    sql.execute(sql.prepare(statement), spaces, route, PARAMETERS);
    return rows;
  }
}
