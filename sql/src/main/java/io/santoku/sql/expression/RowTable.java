package io.santoku.sql.expression;

import io.santoku.engine.space.Collation;
import io.santoku.sql.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Rows that can be looked up by their first values, for a join or for `IN`.
///
/// A comparison may convert a string to a number, which a hash cannot follow. So the table only
/// narrows the search, and only for values of the one family that it holds. Its user compares.
public final class RowTable {
  private final RowKeys keys;
  private final Holding holding;
  private final List<@Nullable Object[]> all = new ArrayList<>();
  private final List<@Nullable Object[]> withNulls = new ArrayList<>();
  private final Map<Object, List<@Nullable Object[]>> byKey = new HashMap<>();

  /// For each value of the key, a bit for each family that a row has there.
  private final int[] families;

  public RowTable(List<Collation> keyCollations, Holding holding) {
    this.keys = new RowKeys(keyCollations);
    this.holding = holding;
    this.families = new int[keyCollations.size()];
  }

  public boolean add(@Nullable Object[] row) {
    holding.addKeyed(row);
    all.add(row);
    boolean hasNull = false;
    for (int i = 0; i < families.length; i++) {
      Object value = row[i];
      hasNull |= value == null;
      families[i] |= value == null ? 0 : bitOf(Values.familyOf(value));
    }
    if (hasNull) {
      withNulls.add(row);
    } else if (families.length > 0) {
      byKey.computeIfAbsent(keys.keyOf(row), _ -> new ArrayList<>(1)).add(row);
    }
    return true;
  }

  /// Among these are all the rows whose keys equal this one, in the order in which they were added.
  public List<@Nullable Object[]> mayEqual(@Nullable Object[] key) {
    boolean isHashable = families.length > 0;
    for (int i = 0; i < families.length; i++) {
      Object value = key[i];
      if (value == null) {
        return List.of();
      }
      Values.Family family = Values.familyOf(value);
      isHashable &= family != Values.Family.OTHER && (families[i] & ~bitOf(family)) == 0;
    }
    return isHashable ? byKey.getOrDefault(keys.keyOf(key), List.of()) : all;
  }

  public List<@Nullable Object[]> all() {
    return all;
  }

  /// Those with a null in their key.
  public List<@Nullable Object[]> withNulls() {
    return withNulls;
  }

  public void release() {
    holding.close();
  }

  private static int bitOf(Values.Family family) {
    return 1 << family.ordinal();
  }
}
