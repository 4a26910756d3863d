package io.santoku.sql.run;

import io.santoku.engine.Transaction;
import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.SpaceAccess;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.BoxException;
import io.santoku.sql.Prepared;
import io.santoku.sql.Sql;
import io.santoku.sql.runtime.SqlSession;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Runs statements on an event loop, as far as they are short and need not wait. A door that gets
/// no from a `try` method leaves the statement to [SqlService#submit], which starts it afresh.
///
///     tryPrepare -> tryDeclareLocks -> the door begins -> isStillFit -> tryRun ... -> it commits
public final class QuickRunner implements AutoCloseable {
  /// Each is [Execution#STEPS_PER_CHECK] steps.
  static final int MAX_CHECKS = 8;

  static final int MAX_TERMS = 4096;
  private static final int MAX_REPLY_BYTES = 256 << 10;

  private final SqlService service;
  private final Sql sql;
  private final Catalog catalog;
  private final Transaction transaction;
  private final Spaces spaces;
  private int checksSinceBreak;

  /// The service must be [open][SqlService#isOpen].
  public QuickRunner(SqlService service, Transaction transaction) {
    this.service = service;
    this.sql = service.sql();
    this.catalog = service.catalog();
    this.transaction = transaction;
    this.spaces = new Spaces(catalog, transaction);
  }

  /// It leaves an error to a SQL thread too, which makes sure that the schema is committed.
  public @Nullable Prepared tryPrepare(String text) {
    Prepared cached = sql.findPrepared(text);
    if (cached != null || !service.compilesQuickly(text)) {
      return cached;
    }
    try {
      return sql.prepare(text, MAX_TERMS);
    } catch (RuntimeException | StackOverflowError _) {
      return null;
    }
  }

  /// Throws if a write is refused outright.
  public boolean tryDeclareLocks(Prepared statement, SpaceAccess access) {
    if (service.isHome() && Forwarding.takes(statement)) {
      return false;
    }
    if (Need.writes(statement)
        && !(Need.of(statement, catalog) == Need.WRITE_LOCKS
            && WriteAdmission.admit(statement, access, transaction))) {
      return false;
    }
    statement.addLocks(catalog, transaction.locks());
    spaces.setAccess(access);
    return true;
  }

  /// Under the locks. If it is not, the door starts over.
  public boolean isStillFit(Prepared statement) {
    return catalog.isCurrent(statement.schema())
        && (!Need.writes(statement) || Need.of(statement, catalog) == Need.WRITE_LOCKS);
  }

  /// Under the locks: a hint that the next statements will look for these primary keys.
  public void expect(Space space, List<byte[]> keys) {
    spaces.expectInScans(space, keys);
  }

  /// It may be called many times in one transaction. Unless it returns true, nothing has changed.
  public boolean tryRun(
      Prepared statement, SqlSession session, Parameters parameters, Results results) {
    long rowCount = session.rowCount();
    try {
      new Budget(session, results).run(sql, statement, spaces, parameters);
      return true;
    } catch (BoxException refusal) {
      throw refusal;
    } catch (RuntimeException | StackOverflowError _) {
      // It is long, or met a busy lock. Anything worse is met again, and reported there.
      session.setRowCount(rowCount);
      return false;
    }
  }

  /// Whether the statements since it last said so have together been long. The door then lets other
  /// clients run, or one pipeline could take many budgets at a stretch.
  public boolean takeBreak() {
    boolean isDue = checksSinceBreak >= 2 * MAX_CHECKS;
    if (isDue) {
      checksSinceBreak = 0;
    }
    return isDue;
  }

  @Override
  public void close() {
    spaces.close();
  }

  private final class Budget extends ResultsRoute {
    private int checks;

    Budget(SqlSession session, Results results) {
      super(session, results);
    }

    @Override
    public void onProgress() {
      checksSinceBreak++;
      if (++checks > MAX_CHECKS) {
        throw new Spent();
      }
    }

    @Override
    protected void checkReply(long bytes) {
      if (bytes > MAX_REPLY_BYTES) {
        throw new Spent();
      }
    }
  }

  private static final class Spent extends RuntimeException {
    private static final long serialVersionUID = 1;

    Spent() {
      super(null, null, false, false);
    }
  }
}
