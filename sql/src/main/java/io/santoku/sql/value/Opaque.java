package io.santoku.sql.value;

import io.santoku.engine.tuple.FieldType;
import io.santoku.engine.tuple.MessageReader;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A field that SQL has no type for, such as an array or a UUID. It is carried as its MessagePack.
public final class Opaque implements Comparable<Opaque> {
  private final byte[] encoded;

  Opaque(byte[] encoded) {
    this.encoded = encoded;
  }

  public byte[] encoded() {
    return encoded;
  }

  FieldType type() {
    return switch (new MessageReader(encoded).type()) {
      case UUID -> FieldType.UUID;
      case ARRAY -> FieldType.ARRAY;
      case MAP -> FieldType.MAP;
      default -> FieldType.ANY;
    };
  }

  @Override
  public int compareTo(Opaque other) {
    return Arrays.compareUnsigned(encoded, other.encoded);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Opaque opaque && Arrays.equals(encoded, opaque.encoded);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(encoded);
  }
}
