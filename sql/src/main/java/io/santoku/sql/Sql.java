package io.santoku.sql;

import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.Schema;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.BoxException;
import io.santoku.sql.ast.OnConflict;
import io.santoku.sql.expression.Interruption;
import io.santoku.sql.parser.Parser;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.runtime.Limits;
import io.santoku.sql.runtime.MemoryPool;
import io.santoku.sql.runtime.Program;
import io.santoku.sql.runtime.Route;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Compiles and runs the statements of one store. Thread-safe.
public final class Sql {
  private static final int MAX_CACHED_TEXT = 16 << 10;
  private static final int MAX_CACHED_WEIGHT = 1 << 20;

  /// What a statement weighs for each table that it reads, beside its text.
  private static final int WEIGHT_PER_TABLE = 128;

  /// The statements compiled for one schema. When it is full it is dropped, so reading it needs no
  /// lock.
  private record Cache(Schema schema, Map<String, Prepared> statements, AtomicInteger weight) {
    Cache(Schema schema) {
      this(schema, new ConcurrentHashMap<>(), new AtomicInteger());
    }
  }

  private final Catalog catalog;
  private final Supplier<Limits> limits;
  private final Parser parser = new Parser();
  private final MemoryPool memory = new MemoryPool();
  private volatile Cache cache;

  public Sql(Catalog catalog, Supplier<Limits> limits) {
    this.catalog = catalog;
    this.limits = limits;
    this.cache = new Cache(catalog.schema());
  }

  /// For the current schema. It takes no lock, so ask again under the statement's whether that is
  /// still [current][Catalog#isCurrent].
  public Prepared prepare(String text) {
    return prepare(text, Long.MAX_VALUE);
  }

  /// Likewise, but it throws a [CancellationException] if the statement, with its views and
  /// triggers, has much more than so many terms.
  public Prepared prepare(String text, long maxTerms) {
    Prepared known = findPrepared(text);
    if (known != null) {
      return known;
    }
    Prepared prepared =
        Compiler.compile(text, catalog.schema(), catalog.store().shard(), parser, maxTerms);
    if (text.length() <= MAX_CACHED_TEXT) {
      remember(prepared);
    }
    return prepared;
  }

  /// Only if it need not be compiled.
  public @Nullable Prepared findPrepared(String text) {
    Prepared known = text.length() <= MAX_CACHED_TEXT ? cache.statements.get(text) : null;
    return known != null && catalog.isCurrent(known.schema()) ? known : null;
  }

  /// In the running transaction, which has the statement's locks or is dynamic. If it throws, it
  /// has changed nothing, unless the statement asked otherwise with `OR FAIL`.
  public Execution execute(
      Prepared prepared, Spaces spaces, Route route, @Nullable Object[] parameters) {
    Program program = prepared.program();
    try (var execution = new Execution(spaces, route, parameters, limits.get(), memory)) {
      switch (program.kind()) {
        case QUERY -> query(program, execution);
        case CONTROL, ROUTED -> program.body().accept(execution);
        case CHANGE, DEFINITION -> changeOrUndo(program, execution);
      }
      route.session().setRowCount(execution.changedRows());
      return execution;
    }
  }

  /// Even one that reads no row tells of its tables' columns, and `EXPLAIN` of their sizes.
  private static void query(Program program, Execution execution) {
    List<Space> reads = program.reads();
    for (int i = 0; i < reads.size(); i++) {
      if (reads.get(i).viewSql() == null) {
        execution.spaces().checkRightToRead(reads.get(i));
      }
    }
    program.body().accept(execution);
  }

  private static void changeOrUndo(Program program, Execution execution) {
    program.writes().forEach(execution.spaces().access()::checkWrite);
    execution.markUndoPoint();
    try {
      program.body().accept(execution);
    } catch (Interruption failure) {
      if (failure.action() != OnConflict.FAIL) {
        execution.undo();
      }
      if (failure.action() == OnConflict.ROLLBACK) {
        execution.route().abortTransaction();
      }
      throw failure.error();
    } catch (BoxException refusal) {
      execution.undo();
      throw refusal;
    } catch (RuntimeException | Error failure) {
      // It may be started again on another thread, and must then leave no gap in a sequence.
      execution.spaces().sequences().takingBack(execution::undo);
      throw failure;
    }
  }

  private void remember(Prepared prepared) {
    Cache current = cache;
    int weight =
        prepared.text().length() + WEIGHT_PER_TABLE * (1 + prepared.program().reads().size());
    if (!catalog.isCurrent(current.schema)
        || current.weight.addAndGet(weight) > MAX_CACHED_WEIGHT) {
      current = new Cache(catalog.schema());
      cache = current;
    }
    current.statements.put(prepared.text(), prepared);
  }
}
