package io.santoku.sql.plan;

import io.santoku.engine.space.Collation;
import io.santoku.sql.ast.Position;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.value.Values;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// One term of an order.
///
/// @param position a column of the row, or for the planner a register
public record SortKey(int position, Collation collation, boolean isDescending) {
  /// By all the columns in turn.
  public static List<SortKey> ascending(List<Collation> collations) {
    return IntStream.range(0, collations.size())
        .mapToObj(i -> new SortKey(i, collations.get(i), false))
        .toList();
  }

  /// It counts its work, so that a long sort can be stopped.
  static Comparator<@Nullable Object[]> comparator(
      List<SortKey> keys, Frame frame, Position position) {
    SortKey[] terms = keys.toArray(SortKey[]::new);
    return (a, b) -> {
      frame.execution.step(position);
      for (SortKey key : terms) {
        int order = Values.order(a[key.position], b[key.position], key.collation);
        if (order != 0) {
          return key.isDescending ? -order : order;
        }
      }
      return 0;
    };
  }
}
