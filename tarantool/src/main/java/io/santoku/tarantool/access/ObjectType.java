package io.santoku.tarantool.access;

import io.santoku.engine.space.Row;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.ErrorCode;
import java.util.Arrays;
import java.util.Locale;

/// What privileges are granted on.
public enum ObjectType {
  UNIVERSE(0),
  SPACE(SystemSpaces.SPACE),
  SEQUENCE(SystemSpaces.SEQUENCE),
  FUNCTION(SystemSpaces.FUNC),
  USER(SystemSpaces.USER),
  ROLE(SystemSpaces.USER);

  /// The system space that defines them, in rows that start with an id, an owner and a name.
  final int definingSpace;

  ObjectType(int definingSpace) {
    this.definingSpace = definingSpace;
  }

  static ObjectType labelled(String label) {
    return Arrays.stream(values())
        .filter(type -> type.label().equals(label))
        .findAny()
        .orElseThrow(() -> ErrorCode.UNKNOWN_SCHEMA_OBJECT.with(label));
  }

  /// Of a row of `_user`.
  static ObjectType ofAccount(Row account) {
    return account.text(3).equals(ROLE.label()) ? ROLE : USER;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
