package io.santoku.redis.rdb;

/// A value may be sound, but is of a type that Santoku does not have.
public final class UnsupportedValueException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private static final String NAME_ALPHABET =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
  private static final int LETTER_BITS = 6;
  private static final int VERSION_BITS = 10;

  UnsupportedValueException(String problem) {
    super(problem);
  }

  /// A module's type is known by nine letters and a version, packed into a number.
  static UnsupportedValueException ofModule(long typeId) {
    var name = new StringBuilder();
    for (int shift = Long.SIZE - LETTER_BITS; shift >= VERSION_BITS; shift -= LETTER_BITS) {
      name.append(NAME_ALPHABET.charAt((int) (typeId >>> shift) & (NAME_ALPHABET.length() - 1)));
    }
    return new UnsupportedValueException("the module type '" + name + "' is not supported");
  }
}
