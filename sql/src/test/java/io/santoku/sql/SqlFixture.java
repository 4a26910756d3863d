package io.santoku.sql;

import static java.util.stream.Collectors.joining;

import io.santoku.engine.Engine;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.BoxException;
import io.santoku.sql.ddl.Dialect;
import io.santoku.sql.runtime.Limits;
import io.santoku.sql.runtime.Route;
import io.santoku.sql.runtime.SqlSession;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;

/// A store to run statements on, each in a transaction of its own. A test that leaks memory fails.
abstract class SqlFixture {
  private final Engine engine = new Engine(InstantSource.system());
  private final Store store = engine.openStore(1, Set.of(), null);
  private final Catalog catalog = new Catalog(store, engine.allocator());
  private final Transaction transaction = store.newTransaction();
  private final Spaces spaces = new Spaces(catalog, transaction);
  private final SqlSession session = new SqlSession();

  Limits limits = new Limits(0, 64 << 20);
  Runnable onProgress = () -> {};
  final Sql sql = new Sql(catalog, () -> limits);

  SqlFixture() {
    catalog.setDialect(new Dialect());
    catalog.load();
  }

  @AfterEach
  void close() {
    spaces.close();
    transaction.close();
    engine.close();
  }

  static String counting(int count) {
    return "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < "
        + count
        + ") ";
  }

  void run(String... statements) {
    Arrays.stream(statements).forEach(this::rows);
  }

  /// Values are joined by commas, and rows by spaces.
  String rows(String statement, Object... parameters) {
    return String.join(
        " ",
        execute(statement, parameters).stream()
            .map(row -> Arrays.stream(row).map(String::valueOf).collect(joining(",")))
            .toList());
  }

  /// Its details, without the estimates.
  List<String> plan(String statement) {
    return execute("EXPLAIN QUERY PLAN " + statement).stream()
        .map(row -> row[3].toString().replaceAll(" \\(~.*", ""))
        .toList();
  }

  String error(String statement) {
    return Assertions.assertThrows(BoxException.class, () -> execute(statement)).text();
  }

  private List<Object[]> execute(String statement, Object... parameters) {
    var rows = new ArrayList<Object[]>();
    var route =
        new Route() {
          @Override
          public SqlSession session() {
            return session;
          }

          @Override
          public int accept(Object[] row) {
            rows.add(row);
            return 0;
          }

          @Override
          public void onProgress() {
            onProgress.run();
          }
        };
    transaction.beginDynamic();
    try {
      sql.execute(sql.prepare(statement), spaces, route, parameters);
      return rows;
    } finally {
      transaction.commit();
    }
  }
}
