package io.santoku.sql.shard;

import io.santoku.engine.shard.Shard;
import io.santoku.engine.space.Space;
import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.expression.Rows;
import io.santoku.sql.plan.Bound;
import io.santoku.sql.plan.Condition;
import io.santoku.sql.plan.Constraint;
import io.santoku.sql.plan.Input;
import io.santoku.sql.plan.Scatter;
import io.santoku.sql.runtime.Demand;
import io.santoku.sql.runtime.Remote;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The tables that the statements of one frame use in a cluster, and what they say of those tables'
/// columns. It is gathered while they are compiled, and does not change afterwards.
public final class Reach {
  /// One use of a table.
  ///
  /// @param scatter null unless its query reads nothing else
  record Use(Space space, int firstRegister, @Nullable Scatter scatter) {}

  /// @param keys for each row, the values of its shard key. Null if they come from a query.
  record Insertion(Space space, @Nullable List<List<Bound>> keys) {}

  /// A column of a table, and what must hold of it in every row that matters.
  record Column(FieldType type, Set<Constraint> constraints) {}

  /// By first register.
  final Map<Integer, Use> uses = new LinkedHashMap<>();

  final List<Insertion> insertions = new ArrayList<>();

  /// By register.
  final Map<Integer, Column> columns = new HashMap<>();

  private final boolean isAtHome;

  /// For a subquery, the register that each of its columns shows, or -1.
  private final IdentityHashMap<Rows, int[]> shownRegisters = new IdentityHashMap<>();

  /// From the register of such a column to that of a table's.
  private final Map<Integer, Integer> origins = new HashMap<>();

  private @Nullable Space systemSpace;

  public Reach(Shard place) {
    this.isAtHome = place.isHome();
  }

  /// A join that a subquery is merged into comes later, and takes over its tables.
  public void addJoin(List<Input> inputs, List<Condition> conditions) {
    inputs.forEach(this::add);
    for (Condition condition : conditions) {
      Input outer = condition.outerInput();
      for (Constraint constraint : condition.test().constraints()) {
        int register = constraint.register();
        Column column = columns.get(originOf(register));
        // The `ON` of a `LEFT JOIN` leaves out only rows of its own table.
        if (column != null
            && (outer == null ? inputs : List.of(outer))
                .stream().anyMatch(input -> input.hasColumnAt(register))) {
          column.constraints.add(constraint);
        }
      }
    }
  }

  /// Returns the rows to use for a `SELECT`, whose join was the last to be added. They are `local`
  /// unless this is the home and the shards could each run a part of it.
  public Rows addBlock(Scatter.Block block, Rows local, boolean isCorrelated) {
    List<Input> inputs = block.selection().inputs();
    Use use = inputs.size() == 1 ? uses.get(inputs.getFirst().firstRegister()) : null;
    Rows rows = local;
    if (use != null && !isCorrelated) {
      var scatter = new Scatter(block, (frame, demand, sink) -> gather(use, frame, demand, sink));
      uses.put(use.firstRegister, new Use(use.space, use.firstRegister, scatter));
      rows = isAtHome ? scatter : local;
    }
    shownRegisters.put(
        rows,
        block.outputs().stream()
            .mapToInt(output -> block.selection().passesOn(output) ? output.register() : -1)
            .toArray());
    return rows;
  }

  /// `keys` has the values of each row's shard key, or is null if a query gives the rows.
  public void addInsertion(Space space, @Nullable List<List<Bound>> keys) {
    if (space.isSystem()) {
      systemSpace = space;
    } else {
      insertions.add(new Insertion(space, keys));
    }
  }

  /// Whether it uses no table that is sharded.
  public boolean isEmpty() {
    return uses.isEmpty() && insertions.isEmpty();
  }

  /// One that it names, if any.
  @Nullable Space systemSpace() {
    return systemSpace;
  }

  /// Null unless it reads one table, once, in a way that can be scattered.
  @Nullable Scatter scatter() {
    return uses.size() == 1 ? uses.values().iterator().next().scatter : null;
  }

  int originOf(int register) {
    return origins.getOrDefault(register, register);
  }

  private void add(Input input) {
    int first = input.firstRegister();
    switch (input.content()) {
      case Input.Stored stored when stored.space().isSystem() -> systemSpace = stored.space();
      case Input.Stored stored -> {
        uses.put(first, new Use(stored.space(), first, null));
        for (int i = 0; i < input.width(); i++) {
          columns.putIfAbsent(
              first + i, new Column(stored.space().fields().get(i).type(), new LinkedHashSet<>()));
        }
      }
      case Input.Computed computed -> {
        int[] shown = shownRegisters.get(computed.rows());
        for (int i = 0; shown != null && i < input.width(); i++) {
          if (shown[i] >= 0) {
            origins.put(first + i, originOf(shown[i]));
          }
        }
      }
    }
  }

  private void gather(Use use, Frame frame, Demand demand, Consumer<@Nullable Object[]> sink) {
    Remote remote = frame.execution.route().remote();
    remote.gather(
        new Pins(this, frame, remote.shardCount()).shardsOf(use), demand, frame.execution, sink);
  }
}
