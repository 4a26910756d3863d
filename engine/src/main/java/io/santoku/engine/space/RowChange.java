package io.santoku.engine.space;

import io.santoku.engine.tuple.Messages;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// One write to a system space.
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record RowChange(int spaceId, byte @Nullable [] old, byte @Nullable [] replacement) {
  static RowChange of(byte[] encoded) {
    Row row = Row.of(encoded);
    List<?> fields = row.fields();
    return new RowChange(row.id(0), (byte[]) fields.get(1), (byte[]) fields.get(2));
  }

  byte[] encode() {
    return Messages.tuple(spaceId, old, replacement);
  }

  RowChange inverse() {
    return new RowChange(spaceId, replacement, old);
  }

  boolean dropsSequence() {
    return spaceId == SystemSpaces.SEQUENCE && replacement == null;
  }

  /// By the ordinary path, so that indexes are built and tuples checked.
  void repeat(Spaces spaces) {
    Space system = spaces.schema().space(spaceId);
    if (replacement != null) {
      spaces.writer.replace(system, replacement);
      return;
    }
    byte[] key = system.index(0).keyOf(Objects.requireNonNull(old));
    if (dropsSequence()) {
      spaces.writer.erase(spaces.schema().space(SystemSpaces.SEQUENCE_DATA), key);
    }
    spaces.writer.delete(system, system.index(0), key);
  }
}
