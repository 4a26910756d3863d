package io.santoku.engine.effect;

/// What a key holds. The codes are part of the file format.
public enum ValueType {
  STRING(0, "string"),
  LIST(1, "list"),
  SET(2, "set"),
  SORTED_SET(3, "zset"),
  HASH(4, "hash"),
  STREAM(5, "stream");

  private static final ValueType[] BY_CODE = values();

  private final int code;
  private final String label;

  ValueType(int code, String label) {
    this.code = code;
    this.label = label;
  }

  public static ValueType of(long code) {
    if (code < 0 || code >= BY_CODE.length) {
      throw new MalformedDataException("a value has the unknown type " + code);
    }
    return BY_CODE[(int) code];
  }

  public int code() {
    return code;
  }

  /// Whether its items have ranks.
  public boolean isOrdered() {
    return this == LIST || this == SORTED_SET || this == STREAM;
  }

  /// The name that clients know it by.
  public String label() {
    return label;
  }
}
