package io.santoku.sql.plan;

import io.santoku.engine.space.Collation;
import io.santoku.sql.ast.Position;
import io.santoku.sql.ast.Query;
import io.santoku.sql.expression.Explanation;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.expression.Holding;
import io.santoku.sql.expression.RowKeys;
import io.santoku.sql.expression.Rows;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// `UNION` and its kin. As in Tarantool, all but `UNION ALL` give their rows sorted, and of rows
/// that are equal keep the last.
public record SetOperation(
    Query.SetOperator operator,
    Rows left,
    Rows right,
    List<Collation> collations,
    Position position)
    implements Rows {

  @Override
  public boolean forEach(Frame frame, Sink sink) {
    if (operator == Query.SetOperator.UNION_ALL) {
      return left.forEach(frame, sink) && right.forEach(frame, sink);
    }
    try (var holding = new Holding(frame, position)) {
      var rows = new ArrayList<>(combine(frame, holding));
      rows.sort(SortKey.comparator(SortKey.ascending(collations), frame, position));
      return rows.stream().allMatch(sink::accept);
    }
  }

  @Override
  public void explain(Frame frame, Explanation explanation) {
    explanation.add(
        "COMPOUND SUBQUERIES %d AND %d (%s)"
            .formatted(
                explanation.addSubquery(left, frame),
                explanation.addSubquery(right, frame),
                operator.label()));
  }

  private Collection<@Nullable Object[]> combine(Frame frame, Holding holding) {
    var keys = new RowKeys(collations);
    var kept = new HashMap<Object, @Nullable Object[]>();
    Sink keeping =
        row -> {
          if (kept.put(keys.keyOf(row), row) == null) {
            holding.addKeyed(row);
          }
          return true;
        };
    left.forEach(frame, keeping);
    if (operator == Query.SetOperator.UNION) {
      right.forEach(frame, keeping);
      return kept.values();
    }
    var common = new ArrayList<@Nullable Object[]>();
    right.forEach(
        frame,
        row -> {
          var found = kept.remove(keys.keyOf(row));
          return found == null || common.add(found);
        });
    return operator == Query.SetOperator.EXCEPT ? kept.values() : common;
  }
}
