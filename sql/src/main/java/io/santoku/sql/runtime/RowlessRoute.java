package io.santoku.sql.runtime;

import org.jspecify.annotations.Nullable;

/// For expressions that are evaluated outside a running statement: it has no client, and takes no
/// rows.
public class RowlessRoute implements Route {
  @Override
  public final SqlSession session() {
    return new SqlSession();
  }

  @Override
  public final int accept(@Nullable Object[] row) {
    throw new IllegalStateException("no statement is running");
  }
}
