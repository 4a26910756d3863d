package io.santoku.engine.space;

import io.santoku.engine.tuple.FieldPath;
import io.santoku.engine.tuple.FieldType;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageType;

/// One part of an index's key.
///
/// @param field from zero
/// @param pathText as it was given, or empty
public record KeyPart(
    int field,
    FieldPath path,
    String pathText,
    FieldType type,
    boolean isNullable,
    Collation collation) {
  /// Moves a reader from the start of a tuple to this part, and returns whether the tuple has it.
  boolean find(MessageReader tuple, int element) {
    if (field >= tuple.readArrayHeader()) {
      return false;
    }
    tuple.skip(field);
    return path.follow(tuple, element) && tuple.type() != MessageType.NIL;
  }

  /// Whether the two would give every tuple the same bytes in a key.
  boolean encodesAs(KeyPart other) {
    return field == other.field
        && path.equals(other.path)
        && collation.id() == other.collation.id()
        && KeyEncoding.familyOf(type) == KeyEncoding.familyOf(other.type);
  }

  /// Whether it takes every value that the other does.
  boolean takesAllOf(KeyPart other) {
    return type.contains(other.type) && (isNullable || !other.isNullable);
  }
}
