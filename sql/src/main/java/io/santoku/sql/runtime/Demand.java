package io.santoku.sql.runtime;

import io.santoku.sql.value.Text;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// What the home asks of each shard's part of a scattered query. It travels as two more parameters.
///
/// @param rows how many will do
/// @param scan names the order in which the home expects the table to be read
public record Demand(long rows, String scan) {
  public static Demand after(int parameterCount, Execution execution) {
    return new Demand(
        (Long) Objects.requireNonNull(execution.parameter(parameterCount)),
        String.valueOf(execution.parameter(parameterCount + 1)));
  }

  public @Nullable Object[] appendTo(@Nullable Object[] parameters, int parameterCount) {
    var all = Arrays.copyOf(parameters, parameterCount + 2);
    all[parameterCount] = rows;
    all[parameterCount + 1] = Text.of(scan);
    return all;
  }
}
