package io.santoku.fuzz;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/// What the seeds in MessagePack are made of.
final class SampleValues {
  static final List<Object> SCALARS =
      List.of(
          true,
          Long.MIN_VALUE,
          BigInteger.TWO.pow(64).subtract(BigInteger.ONE),
          0.1,
          Double.NaN,
          new BigDecimal("-12.50"),
          new BigDecimal("9".repeat(38)),
          "a\0é",
          new byte[] {1, -1},
          new UUID(1, 2));

  /// Lists of operations that suit a [#tuple].
  static final List<List<?>> UPDATES =
      List.of(
          List.of(List.of("+", 3, 1), List.of("-", -1, new BigDecimal("0.5")), List.of("^", 3, 6)),
          List.of(List.of(":", 2, -1, 1, "xy"), List.of("!", 7, List.of()), List.of("#", 6, 9)),
          List.of(List.of("=", "[5].a.b[1]", 1e300), List.of("!", "[4][1]", 7)),
          List.of(List.of("=", "map[\"c\"]", Map.of(1, 2)), List.of("#", "map.a", 1)));

  private SampleValues() {}

  static List<?> tuple(int id) {
    return List.of(
        id, "w" + id, id, List.of(id, 2), Map.of("a", Map.of("b", List.of(id))), id + 0.5);
  }
}
