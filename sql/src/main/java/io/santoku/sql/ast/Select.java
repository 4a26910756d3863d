package io.santoku.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// One operand of a [Query].
public sealed interface Select {
  record Values(List<List<Term>> rows) implements Select {}

  record Block(
      boolean isDistinct,
      List<Output> outputs,
      List<Source> from,
      @Nullable Term where,
      List<Term> groupBy,
      @Nullable Term having)
      implements Select {}

  sealed interface Output {}

  /// `*`, or `table.*`.
  record Wildcard(@Nullable String table) implements Output {}

  /// One column.
  ///
  /// @param text the term as it was written
  record Single(Term term, @Nullable String alias, String text) implements Output {}
}
