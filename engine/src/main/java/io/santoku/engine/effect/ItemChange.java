package io.santoku.engine.effect;

/// A change to a collection's items, and what its bytes are. The order is part of the file format.
public enum ItemChange {
  /// Items, each of which is added or replaces the one with its key.
  PUT,
  /// Items without values, whose keys are removed.
  REMOVE,
  /// For a list: pairs of a rank and the item that is to have it.
  INSERT,
  /// For a list: pairs of a rank and how many items to remove from there. For a stream: pairs of
  /// items without values, whose keys are the first and the last to be removed.
  REMOVE_RANGE;

  private static final ItemChange[] ALL = values();
  private static final int TYPE_BITS = 3;

  public boolean suits(ValueType type) {
    return switch (this) {
      case PUT, REMOVE -> type != ValueType.STRING && type != ValueType.LIST;
      case INSERT -> type == ValueType.LIST;
      case REMOVE_RANGE -> type == ValueType.LIST || type == ValueType.STREAM;
    };
  }

  static ItemChange changeOf(long number) {
    if (number >>> TYPE_BITS >= ALL.length) {
      throw new MalformedDataException("an effect has an unknown change of items");
    }
    return ALL[(int) (number >>> TYPE_BITS)];
  }

  static ValueType typeOf(long number) {
    return ValueType.of(number & ((1 << TYPE_BITS) - 1));
  }

  @SuppressWarnings("EnumOrdinal")
  long numberWith(ValueType type) {
    return (long) ordinal() << TYPE_BITS | type.code();
  }
}
