package io.santoku.sql.plan;

import io.santoku.sql.ast.Position;
import io.santoku.sql.expression.Explanation;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.expression.Holding;
import io.santoku.sql.expression.RowKeys;
import io.santoku.sql.expression.Rows;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// A recursive common table. Each row that is taken from a queue is given, and is then the whole
/// table for one run of the step, whose rows join the queue.
///
/// @param rowRegister holds that row
/// @param distinctKeys null for `UNION ALL`
/// @param order of the queue, after which it is first come, first served
public record Recursion(
    Rows start,
    Rows step,
    int rowRegister,
    @Nullable RowKeys distinctKeys,
    List<SortKey> order,
    Position position)
    implements Rows {
  /// The table as the step sees it.
  public static Rows currentRow(int rowRegister) {
    return (frame, sink) ->
        sink.accept((@Nullable Object[]) Objects.requireNonNull(frame.registers[rowRegister]));
  }

  @SuppressWarnings("ArrayRecordComponent") // They are never compared.
  private record Queued(@Nullable Object[] row, long ticket) {}

  @Override
  public boolean forEach(Frame frame, Sink sink) {
    Queue<Queued> queue =
        order.isEmpty()
            ? new ArrayDeque<>()
            : new PriorityQueue<>(
                Comparator.comparing(Queued::row, SortKey.comparator(order, frame, position))
                    .thenComparingLong(Queued::ticket));
    var seen = new HashSet<>();
    var tickets = new AtomicLong();
    try (var holding = new Holding(frame, position)) {
      Sink queueing =
          row -> {
            if (distinctKeys != null) {
              if (!seen.add(distinctKeys.keyOf(row))) {
                return true;
              }
              holding.addKeyed(row);
            }
            holding.add(row);
            return queue.add(new Queued(row, order.isEmpty() ? 0 : tickets.incrementAndGet()));
          };
      start.forEach(frame, queueing);
      for (Queued next; (next = queue.poll()) != null; ) {
        holding.remove(next.row);
        if (!sink.accept(next.row)) {
          return false;
        }
        frame.registers[rowRegister] = next.row;
        step.forEach(frame, queueing);
      }
      return true;
    }
  }

  @Override
  public void explain(Frame frame, Explanation explanation) {
    explanation.add(
        "RECURSE FROM SUBQUERY %d BY SUBQUERY %d"
            .formatted(
                explanation.addSubquery(start, frame), explanation.addSubquery(step, frame)));
  }
}
