package io.santoku.sql.run;

import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.Prepared;
import io.santoku.sql.Sql;
import io.santoku.sql.runtime.Route;
import io.santoku.sql.runtime.SqlSession;
import org.jspecify.annotations.Nullable;

/// A route that gives a statement's rows to a door's [Results].
public abstract class ResultsRoute implements Route {
  private static final int MAX_REPLY_BYTES = 512 << 20;

  private final SqlSession session;
  private final Results results;
  private long replyBytes;

  protected ResultsRoute(SqlSession session, Results results) {
    this.session = session;
    this.results = results;
  }

  /// In the running transaction.
  public final void run(Sql sql, Prepared statement, Spaces spaces, Parameters parameters) {
    @Nullable Object[] bound = parameters.bind(statement);
    results.begin(statement);
    results.end(sql.execute(statement, spaces, this, bound));
  }

  @Override
  public final SqlSession session() {
    return session;
  }

  @Override
  public final int accept(@Nullable Object[] row) {
    int bytes = results.add(row);
    replyBytes += bytes;
    checkReply(replyBytes);
    // A buffer that grows by doubling has up to twice the room that it uses.
    return Math.clamp(2L * bytes, 0, Integer.MAX_VALUE);
  }

  /// Throws if the reply so far is too long.
  protected void checkReply(long bytes) {
    if (bytes > MAX_REPLY_BYTES) {
      throw ErrorCode.SQL_EXECUTE.with(
          "the result is longer than " + MAX_REPLY_BYTES + " bytes; use LIMIT");
    }
  }
}
