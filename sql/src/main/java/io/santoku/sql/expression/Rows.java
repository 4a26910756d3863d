package io.santoku.sql.expression;

import org.jspecify.annotations.Nullable;

/// Pushes rows to a sink, afresh each time that it is asked.
public interface Rows {
  interface Sink {
    /// The row is its to keep, but not to change. Returns whether it wants more.
    boolean accept(@Nullable Object[] row);
  }

  /// Returns false if the sink stopped it.
  boolean forEach(Frame frame, Sink sink);

  /// The same, for a sink that will want no more than `count` rows.
  default boolean forFirst(Frame frame, long count, Sink sink) {
    return forEach(frame, sink);
  }

  default void explain(Frame frame, Explanation explanation) {}
}
