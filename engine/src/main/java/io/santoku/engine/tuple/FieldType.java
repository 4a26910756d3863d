package io.santoku.engine.tuple;

import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// What a format or an index may demand of a field.
public enum FieldType {
  ANY,
  UNSIGNED,
  STRING,
  NUMBER,
  DOUBLE,
  INTEGER,
  BOOLEAN,
  VARBINARY,
  SCALAR,
  DECIMAL,
  UUID,
  ARRAY,
  MAP;

  /// In any case, and also by the names that older versions of Tarantool used.
  public static @Nullable FieldType named(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "num" -> UNSIGNED;
      case "str" -> STRING;
      case "int" -> INTEGER;
      case "*" -> ANY;
      default ->
          Arrays.stream(values())
              .filter(type -> type.name().equalsIgnoreCase(name))
              .findAny()
              .orElse(null);
    };
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /// Nil is accepted only where a field is nullable, which is not for its type to say.
  public boolean accepts(MessageType value) {
    return switch (this) {
      case ANY -> value != MessageType.NIL;
      case UNSIGNED -> value == MessageType.UNSIGNED;
      case STRING -> value == MessageType.STRING;
      case NUMBER -> value.isNumber();
      case DOUBLE -> value == MessageType.DOUBLE;
      case INTEGER -> value.isInteger();
      case BOOLEAN -> value == MessageType.BOOLEAN;
      case VARBINARY -> value == MessageType.BINARY;
      case SCALAR ->
          value.isNumber()
              || value == MessageType.STRING
              || value == MessageType.BINARY
              || value == MessageType.BOOLEAN;
      case DECIMAL -> value == MessageType.DECIMAL;
      case UUID -> value == MessageType.UUID;
      case ARRAY -> value == MessageType.ARRAY;
      case MAP -> value == MessageType.MAP;
    };
  }

  /// Whether it accepts all that the other does.
  public boolean contains(FieldType other) {
    return Arrays.stream(MessageType.values())
        .allMatch(value -> accepts(value) || !other.accepts(value));
  }
}
