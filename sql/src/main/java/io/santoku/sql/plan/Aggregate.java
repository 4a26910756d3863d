package io.santoku.sql.plan;

import io.santoku.engine.space.Collation;
import io.santoku.sql.expression.Holding;
import io.santoku.sql.function.Accumulator;
import io.santoku.sql.function.BuiltIn;
import io.santoku.sql.function.CallSite;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.value.Values;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// One call of an aggregate function in a query, and the register that gets its result.
public record Aggregate(
    String name,
    BuiltIn.Aggregate function,
    CallSite site,
    List<Bound> arguments,
    boolean isDistinct,
    int register) {
  /// Whether its result is that of one row, from which the columns outside aggregates then come.
  public boolean picksRow() {
    return name.equals("MIN") || name.equals("MAX");
  }

  boolean countsRows() {
    return name.equals("COUNT") && arguments.isEmpty();
  }

  Accumulator start(Holding holding) {
    Accumulator accumulator = function.start(site);
    return isDistinct
        ? new Distinct(accumulator, arguments.getFirst().collation(), holding, new HashSet<>())
        : accumulator;
  }

  private record Distinct(Accumulator inner, Collation collation, Holding holding, Set<Object> seen)
      implements Accumulator {
    @Override
    public boolean add(@Nullable Object[] arguments, Execution execution) {
      if (!seen.add(Values.groupingKey(arguments[0], collation))) {
        return false;
      }
      holding.addKeyed(arguments);
      return inner.add(arguments, execution);
    }

    @Override
    public @Nullable Object result() {
      return inner.result();
    }

    @Override
    public long heldBytes() {
      return inner.heldBytes();
    }
  }
}
