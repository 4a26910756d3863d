package io.santoku.sql.plan;

import io.santoku.sql.ast.Position;
import io.santoku.sql.expression.Explanation;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.expression.Holding;
import io.santoku.sql.expression.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// `ORDER BY`. It is stable, and under a `LIMIT` keeps only about as many rows as are wanted.
///
/// @param width of the rows that it gives, without the columns that are there only to be sorted by
public record Sort(Rows source, List<SortKey> keys, int width, Position position) implements Rows {
  private static final int MIN_SURPLUS_ROWS = 256;

  @Override
  public boolean forEach(Frame frame, Sink sink) {
    return forFirst(frame, Long.MAX_VALUE, sink);
  }

  @Override
  public boolean forFirst(Frame frame, long count, Sink sink) {
    Sink trimming = row -> sink.accept(row.length == width ? row : Arrays.copyOf(row, width));
    if (isNeedless(frame)) {
      return source.forEach(frame, trimming);
    }
    try (var holding = new Holding(frame, position)) {
      var best =
          new Best(
              SortKey.comparator(keys, frame, position),
              (int) Math.min(count, Integer.MAX_VALUE),
              holding);
      source.forEach(frame, best);
      best.prune();
      return best.rows.stream().allMatch(trimming::accept);
    }
  }

  @Override
  public void explain(Frame frame, Explanation explanation) {
    source.explain(frame, explanation);
    if (!isNeedless(frame)) {
      explanation.add("USE TEMP B-TREE FOR ORDER BY");
    }
  }

  private boolean isNeedless(Frame frame) {
    return source instanceof Selection selection && selection.isOrdered(frame);
  }

  private static final class Best implements Sink {
    private final List<@Nullable Object[]> rows = new ArrayList<>();
    private final Comparator<@Nullable Object[]> order;
    private final int wanted;
    private final Holding holding;

    /// Whether the first `wanted` rows are sorted, so that nothing after the last of them matters.
    private boolean isFull;

    Best(Comparator<@Nullable Object[]> order, int wanted, Holding holding) {
      this.order = order;
      this.wanted = wanted;
      this.holding = holding;
    }

    @Override
    public boolean accept(@Nullable Object[] row) {
      if (!isFull || order.compare(row, rows.get(wanted - 1)) < 0) {
        holding.add(row);
        rows.add(row);
        if (rows.size() - wanted >= Math.max(wanted, MIN_SURPLUS_ROWS)) {
          prune();
        }
      }
      return true;
    }

    void prune() {
      rows.sort(order);
      while (rows.size() > wanted) {
        holding.remove(rows.removeLast());
      }
      isFull = rows.size() == wanted;
    }
  }
}
