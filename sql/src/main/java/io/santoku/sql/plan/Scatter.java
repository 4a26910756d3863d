package io.santoku.sql.plan;

import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.expression.Expression;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.expression.Rows;
import io.santoku.sql.runtime.Demand;
import io.santoku.sql.runtime.Remote;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A `SELECT` from one table of a cluster, with its `ORDER BY`. Each shard runs [#forEachOfPart],
/// and the home merges the parts into the rows that one server would give, in the same order.
public final class Scatter implements Rows {
  /// Gives the rows of all the shards' parts, in no order.
  public interface Parts {
    void gather(Frame frame, Demand demand, Consumer<@Nullable Object[]> rows);
  }

  /// What is to be scattered.
  ///
  /// @param outputs the first `width` are the result's, and the rest are only sorted by
  public record Block(Selection selection, List<Bound> outputs, int width, List<SortKey> order) {}

  private record Planned(JoinPlan plan, ScanOrder scan) {}

  private final Block block;
  private final Selection selection;
  private final Join join;
  private final Parts parts;
  private volatile @Nullable Planned planned;

  /// The selection must read one space, and depend on no query around it.
  public Scatter(Block block, Parts parts) {
    this.block = block;
    this.selection = block.selection;
    this.join = selection.join;
    this.parts = parts;
  }

  /// On a shard. The sink takes every row.
  public void forEachOfPart(Frame frame, Demand demand, Consumer<@Nullable Object[]> sink) {
    Planned known = planned(frame);
    if (!known.scan.name().equals(demand.scan())) {
      throw Remote.otherSchema();
    }
    join.impose(known.plan, frame);
    if (selection.grouping != null) {
      new PartialGroups(selection.grouping, known.scan).send(frame, join, sink);
      return;
    }
    int rankColumn = block.outputs.size();
    var tagged = new ArrayList<>(block.outputs);
    tagged.add(
        Bound.ofRegister(join.inputs.getFirst().stateRegister(), FieldType.ARRAY, Collated.NONE));
    Rows rows = new Selection(join, null, List.of(), tagged, selection.distinctKeys, List.of());
    long wanted = demand.rows();
    new Limit(
            wanted == Long.MAX_VALUE ? rows : sorted(rows, tagged.size()), _ -> wanted, null, false)
        .forEach(
            frame,
            row -> {
              var ranked = Arrays.copyOf(row, rankColumn + known.scan.width());
              known.scan.rank((byte[]) Objects.requireNonNull(row[rankColumn]), ranked, rankColumn);
              sink.accept(ranked);
              return true;
            });
  }

  @Override
  public boolean forEach(Frame frame, Sink sink) {
    return forFirst(frame, Long.MAX_VALUE, sink);
  }

  @Override
  public boolean forFirst(Frame frame, long count, Sink sink) {
    ScanOrder scan = planned(frame).scan;
    var demand = new Demand(canBeLimited() ? count : Long.MAX_VALUE, scan.name());
    Rows gathered =
        (_, taker) -> {
          parts.gather(frame, demand, taker::accept);
          return true;
        };
    int rankColumn = block.outputs.size();
    Rows merged;
    if (selection.grouping != null) {
      var groups = new PartialGroups(selection.grouping, scan);
      merged = (_, taker) -> groups.merge(frame, gathered, () -> selection.give(frame, taker));
    } else if (selection.distinctKeys != null) {
      merged = new Sort(gathered, scan.after(List.of(), rankColumn), rankColumn, join.position);
    } else {
      return new Sort(gathered, scan.after(block.order, rankColumn), block.width, join.position)
          .forFirst(frame, count, sink);
    }
    return sorted((_, taker) -> selection.distinct(frame, merged, taker), block.width)
        .forFirst(frame, count, sink);
  }

  private Rows sorted(Rows rows, int width) {
    return block.order.isEmpty() ? rows : new Sort(rows, block.order, width, join.position);
  }

  /// Whether the first rows of the whole are among the first of each part. They are not if a
  /// duplicate on another shard can have another place in the order.
  private boolean canBeLimited() {
    return selection.grouping == null
        && (selection.distinctKeys == null || block.order.stream().allMatch(this::isOfResult));
  }

  private boolean isOfResult(SortKey key) {
    Expression sortedBy = block.outputs.get(key.position()).expression();
    return block.outputs.subList(0, block.width).stream()
        .anyMatch(column ->
            column.expression().equals(sortedBy)
                && Collated.agree(column.collation(), key.collation()));
  }

  private Planned planned(Frame frame) {
    Planned known = planned;
    if (known == null) {
      JoinPlan plan = join.planForAnySize(frame);
      known = new Planned(plan, ((IndexAccess) plan.loops().getFirst().access()).order());
      planned = known;
    }
    return known;
  }
}
