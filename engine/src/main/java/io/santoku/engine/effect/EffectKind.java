package io.santoku.engine.effect;

/// One for each method of [Effects]. The codes are part of the file format.
public enum EffectKind {
  PUT_STRING(0),
  WRITE_RANGE(1),
  SET_DEADLINE(2),
  DELETE(3),
  MOVE(4),
  COPY(5),
  SWAP(6),
  FLUSH(7),
  PUT_COLLECTION(8),
  CHANGE_ITEMS(9),
  NOTE(10);

  /// The code of a [#PUT_STRING] that has flags.
  static final int FLAGGED_STRING_CODE = 11;

  private static final EffectKind[] BY_CODE = new EffectKind[values().length];

  static {
    for (EffectKind kind : values()) {
      BY_CODE[kind.code] = kind;
    }
  }

  final int code;

  EffectKind(int code) {
    this.code = code;
  }

  static EffectKind of(int code) {
    if (code == FLAGGED_STRING_CODE) {
      return PUT_STRING;
    }
    if (code >= BY_CODE.length) {
      throw new MalformedDataException("an effect has the unknown kind " + code);
    }
    return BY_CODE[code];
  }

  public boolean changesOneKey() {
    return switch (this) {
      case PUT_STRING, WRITE_RANGE, SET_DEADLINE, DELETE, PUT_COLLECTION, CHANGE_ITEMS, NOTE ->
          true;
      case MOVE, COPY, SWAP, FLUSH -> false;
    };
  }

  public boolean hasSecondDatabase() {
    return this == MOVE || this == COPY || this == SWAP;
  }
}
