package io.santoku.sql.plan;

import io.santoku.engine.space.KeyRange;
import io.santoku.engine.space.Spaces;
import io.santoku.sql.ast.Position;
import io.santoku.sql.expression.Frame;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The `FROM` and `WHERE` of a query. It is planned when it first runs, under its tables' locks,
/// and again when one of them has grown or shrunk by much.
public final class Join {
  public static final int MAX_INPUTS = Long.SIZE;

  /// Smaller tables count as this large, so they are joined as written and never planned again.
  private static final long MIN_SIZE = 1024;

  private static final double MAX_DRIFT = 4;

  /// The order in which the query would like the rows, by registers.
  ///
  /// @param isNeeded whether it must otherwise sort, or read them all
  public record Order(List<SortKey> keys, boolean isNeeded) {
    public static final Order NONE = new Order(List.of(), false);

    /// None unless all the terms are columns.
    public static Order by(List<Bound> terms, IntPredicate isDescending, boolean isNeeded) {
      return terms.stream().anyMatch(term -> term.register() < 0)
          ? NONE
          : new Order(
              IntStream.range(0, terms.size())
                  .mapToObj(i ->
                      new SortKey(
                          terms.get(i).register(), terms.get(i).collation(), isDescending.test(i)))
                  .toList(),
              isNeeded);
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // They are never compared.
  private record Planned(double[] sizes, JoinPlan plan) {}

  final List<Input> inputs;
  final List<Condition> conditions;
  final Order order;
  final Usage usage;
  final Position position;

  private final int planRegister;
  private volatile @Nullable Planned latest;

  /// `usage` is that of the whole query, these conditions included.
  public Join(
      List<Input> inputs,
      List<Condition> conditions,
      Order order,
      Usage usage,
      int planRegister,
      Position position) {
    this.inputs = inputs;
    this.conditions = conditions;
    this.order = order;
    this.usage = usage;
    this.planRegister = planRegister;
    this.position = position;
  }

  /// The same throughout one run of a statement.
  JoinPlan plan(Frame frame) {
    if (frame.registers[planRegister] instanceof JoinPlan plan) {
      return plan;
    }
    Planned planned = latest;
    // How one table is best read hardly depends on its size.
    if (planned == null || (inputs.size() > 1 && hasDrifted(planned.sizes, sizes(frame)))) {
      double[] sizes = sizes(frame);
      planned = new Planned(sizes, new Planner(this, sizes, frame.execution).plan());
      latest = planned;
    }
    frame.registers[planRegister] = planned.plan;
    return planned.plan;
  }

  /// For one table: the plan that every shard comes to, whatever its share of the rows.
  JoinPlan planForAnySize(Frame frame) {
    return new Planner(this, new double[] {MIN_SIZE}, frame.execution).plan();
  }

  /// Makes it the [#plan] of one run.
  void impose(JoinPlan plan, Frame frame) {
    frame.registers[planRegister] = plan;
  }

  /// How many rows it has, if that can be told without reading them, or else -1.
  long count(Frame frame) {
    if (conditions.isEmpty()
        && inputs.size() == 1
        && inputs.getFirst().content() instanceof Input.Stored stored) {
      return frame.execution.spaces().count(stored.space(), stored.space().index(0), KeyRange.ALL);
    }
    return -1;
  }

  private double[] sizes(Frame frame) {
    Spaces spaces = frame.execution.spaces();
    var sizes = new double[inputs.size()];
    for (int i = 0; i < sizes.length; i++) {
      sizes[i] =
          switch (inputs.get(i).content()) {
            case Input.Stored stored ->
                Math.max(MIN_SIZE, spaces.size(stored.space(), stored.space().index(0)));
            case Input.Computed computed -> computed.estimatedRows();
          };
    }
    return sizes;
  }

  private static boolean hasDrifted(double[] before, double[] now) {
    for (int i = 0; i < before.length; i++) {
      if (now[i] > MAX_DRIFT * before[i] || before[i] > MAX_DRIFT * now[i]) {
        return true;
      }
    }
    return false;
  }
}
