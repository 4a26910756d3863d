package io.santoku.sql.plan;

import io.santoku.engine.space.Index;
import io.santoku.engine.space.Space;
import io.santoku.sql.expression.Rows;
import java.util.List;

/// One table of a join, whose current row is in consecutive registers.
///
/// @param label how `EXPLAIN` names it
/// @param stateRegister holds its current tuple, and the next one its hash table
/// @param predecessors those that must be read in loops around its own
public record Input(
    String label,
    Content content,
    int firstRegister,
    int width,
    int stateRegister,
    boolean isOuter,
    RegisterSet predecessors) {
  public static final int STATE_REGISTERS = 2;

  public sealed interface Content {}

  /// A space.
  ///
  /// @param indexes those that it may be read by, the first of which is the last resort
  /// @param isStable false if the statement changes it between one reading and the next
  public record Stored(Space space, List<Index> indexes, boolean isStable) implements Content {}

  public record Computed(Rows rows, Usage usage, double estimatedRows) implements Content {}

  public RegisterSet columns() {
    return RegisterSet.of(firstRegister, width);
  }

  /// With the one that holds its tuple.
  public RegisterSet registers() {
    return columns().plus(RegisterSet.of(stateRegister, 1));
  }

  public boolean hasColumnAt(int register) {
    return register >= firstRegister && register < firstRegister + width;
  }

  int tableRegister() {
    return stateRegister + 1;
  }
}
