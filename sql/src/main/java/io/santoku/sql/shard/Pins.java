package io.santoku.sql.shard;

import io.santoku.engine.space.Space;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.ast.Position;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.expression.RegisterValue;
import io.santoku.sql.plan.Bound;
import io.santoku.sql.plan.Constraint;
import io.santoku.sql.plan.KeyValues;
import io.santoku.sql.value.Casts;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Works out, from a statement's constants and parameters, which shards have the rows that it can
/// use. It serves one run.
///
/// A column is *known* if every row that matters has one of a few values in it. That follows from
/// an `=` or an `IN` with constants, and spreads by `=` to other columns. Values are converted as
/// they are for an index, so a shard is left out only where an index would leave its rows out.
final class Pins {
  /// Of a shard key of several columns.
  private static final int MAX_COMBINATIONS = 1 << 16;

  private final Reach reach;
  private final Frame frame;
  private final int shardCount;
  private final Map<Integer, List<Object>> known = new HashMap<>();

  Pins(Reach reach, Frame frame, int shardCount) {
    this.reach = reach;
    this.frame = frame;
    this.shardCount = shardCount;
    reach.columns.forEach((register, column) ->
        column.constraints().forEach(each -> learn(register, constants(each), column.type())));
    while (spread()) {
      frame.execution.work(reach.columns.size(), Position.START);
    }
  }

  /// Whether the statement fixes the values of its shard key.
  boolean isKnown(Reach.Use use) {
    long combinations = 1;
    for (int field : ShardKeys.fieldsOf(use.space())) {
      List<Object> values = known.get(use.firstRegister() + field);
      if (values == null) {
        return false;
      }
      combinations = Math.min(combinations * values.size(), Integer.MAX_VALUE);
    }
    return combinations <= MAX_COMBINATIONS && !ShardKeys.fieldsOf(use.space()).isEmpty();
  }

  /// None if no row can match.
  BitSet shardsOf(Reach.Use use) {
    var shards = new BitSet();
    if (isKnown(use)) {
      addShards(use, new Object[ShardKeys.fieldsOf(use.space()).size()], 0, shards);
    } else {
      shards.set(0, shardCount);
    }
    return shards;
  }

  /// Null unless every row's shard key is constant. A null key needs no shard, since any can draw
  /// one of its own from a sequence. It throws as the insertion would, for a value of the wrong
  /// type.
  @Nullable BitSet shardsOf(Space space, List<List<Bound>> keys) {
    List<Integer> fields = ShardKeys.fieldsOf(space);
    var shards = new BitSet();
    var key = new @Nullable Object[fields.size()];
    for (List<Bound> row : keys) {
      frame.execution.step(Position.START);
      for (int i = 0; i < key.length; i++) {
        if (!row.get(i).usage().isKnownAnywhere()) {
          return null;
        }
        int field = fields.get(i);
        key[i] =
            Casts.assign(row.get(i).expression().evaluate(frame), space.fields().get(field).type());
      }
      ShardKeys.addShard(space, key, shardCount, shards);
    }
    return shards;
  }

  private void addShards(Reach.Use use, Object[] key, int filled, BitSet shards) {
    if (filled == key.length) {
      frame.execution.step(Position.START);
      ShardKeys.addShard(use.space(), key, shardCount, shards);
      return;
    }
    int register = use.firstRegister() + ShardKeys.fieldsOf(use.space()).get(filled);
    for (Object value : Objects.requireNonNull(known.get(register))) {
      key[filled] = value;
      addShards(use, key, filled + 1, shards);
    }
  }

  /// Returns whether it has learnt anything.
  private boolean spread() {
    boolean hasLearnt = false;
    for (Map.Entry<Integer, Reach.Column> entry : reach.columns.entrySet()) {
      for (Constraint constraint : entry.getValue().constraints()) {
        if (namesValues(constraint)
            && constraint.values() instanceof Constraint.Value(RegisterValue(int other))) {
          hasLearnt |=
              learn(entry.getKey(), known.get(reach.originOf(other)), entry.getValue().type());
        }
      }
    }
    return hasLearnt;
  }

  /// Returns whether it has narrowed down the values of a column.
  private boolean learn(
      int register, @Nullable List<? extends @Nullable Object> values, FieldType type) {
    List<Object> before = known.get(register);
    if (values == null || (before != null && before.size() <= values.size())) {
      return false;
    }
    var parts = new ArrayList<>();
    for (Object value : values) {
      Object part = KeyValues.equalTo(value, type);
      if (part == KeyValues.Missing.UNKNOWN) {
        return false;
      } else if (part != KeyValues.Missing.NO_MATCH) {
        parts.add(part);
      }
    }
    known.put(register, parts);
    return true;
  }

  private @Nullable List<@Nullable Object> constants(Constraint constraint) {
    if (!namesValues(constraint) || !constraint.usage().isKnownAnywhere()) {
      return null;
    }
    var values = new ArrayList<@Nullable Object>();
    try {
      constraint.values().forEach(frame, row -> values.add(row[0]));
      return values;
    } catch (BoxException _) {
      return null; // Whoever tests the condition reports it, if any row gets that far.
    }
  }

  /// Strings that a collation takes as equal may be on different shards.
  private static boolean namesValues(Constraint constraint) {
    return constraint.namesValues()
        && !constraint.convertsColumn()
        && !constraint.collation().usesIcu();
  }
}
