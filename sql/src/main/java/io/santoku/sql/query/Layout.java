package io.santoku.sql.query;

import io.santoku.engine.shard.Shard;
import io.santoku.sql.ast.Position;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.shard.Reach;
import org.jspecify.annotations.Nullable;

/// Deals out the registers of one [Frame].
public final class Layout {
  private static final int MAX_REGISTERS = 1 << 15;

  private final boolean isTrigger;
  private final @Nullable Reach reach;
  private int count;

  Layout(boolean isTrigger, @Nullable Shard place) {
    this.isTrigger = isTrigger;
    this.reach = place == null ? null : new Reach(place);
  }

  /// Of all that runs in its frame. Null outside a cluster.
  public @Nullable Reach reach() {
    return reach;
  }

  public Frame newFrame(Execution execution) {
    return new Frame(count, execution);
  }

  /// Returns the first of them.
  int take(int registers, Position position) {
    count += registers;
    if (count > MAX_REGISTERS) {
      throw position.refuse(
          "the statement has more than " + MAX_REGISTERS + " columns and subqueries in all");
    }
    return count - registers;
  }

  boolean isTrigger() {
    return isTrigger;
  }
}
