package io.santoku.sql;

import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Control;
import io.santoku.sql.ast.Parsed;
import io.santoku.sql.control.Controls;
import io.santoku.sql.parser.Parser;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.runtime.Limits;
import io.santoku.sql.runtime.MemoryPool;
import io.santoku.sql.runtime.Route;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Compiles and runs a store's statements. Thread-safe.
public final class Sql {
  private final Catalog catalog;
  private final Supplier<Limits> limits;
  private final Parser parser = new Parser();
  private final MemoryPool pool = new MemoryPool();

  public Sql(Catalog catalog, Supplier<Limits> limits) {
    this.catalog = catalog;
    this.limits = limits;
  }

  public Prepared prepare(String text) {
    Parsed parsed = parser.parse(text);
    if (!(parsed.statement() instanceof Control control)) {
      throw ErrorCode.UNSUPPORTED.with("Santoku", "this statement");
    }
    return new Prepared(text, catalog.schema(), parsed.parameters(), Controls.compile(control));
  }

  public @Nullable Prepared findPrepared(String text) {
    return null;
  }

  public Execution execute(
      Prepared statement, Spaces spaces, Route route, @Nullable Object[] parameters) {
    try (var execution = new Execution(spaces, route, parameters, limits.get(), pool)) {
      statement.program().body().accept(execution);
      route.session().setRowCount(execution.changedRows());
      return execution;
    }
  }
}
