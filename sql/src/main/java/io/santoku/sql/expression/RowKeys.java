package io.santoku.sql.expression;

import io.santoku.engine.space.Collation;
import io.santoku.sql.value.Values;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Makes the keys of hash tables out of the first values of rows. Keys are equal if those values
/// sort as equal, so nulls are.
public final class RowKeys {
  private static final int GOLDEN_RATIO = 0x9E3779B9;

  private final Collation[] collations;

  public RowKeys(List<Collation> collations) {
    this.collations = collations.toArray(Collation[]::new);
  }

  public Object keyOf(@Nullable Object[] row) {
    if (collations.length == 1) {
      return Values.groupingKey(row[0], collations[0]);
    }
    var parts = new Object[collations.length];
    int hash = 0;
    for (int i = 0; i < parts.length; i++) {
      parts[i] = Values.groupingKey(row[i], collations[i]);
      hash = (Integer.rotateLeft(hash, 15) + parts[i].hashCode()) * GOLDEN_RATIO;
    }
    return new Composite(parts, hash);
  }

  /// A list's own hash is the same for far too many pairs of small numbers.
  @SuppressWarnings("ArrayRecordComponent")
  private record Composite(Object[] parts, int hash) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Composite composite && Arrays.equals(parts, composite.parts);
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }
}
