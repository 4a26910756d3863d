package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import java.util.function.UnaryOperator;

/// An order of strings. Thread-safe.
///
/// @param sortKey turns a string into bytes that sort, and are equal, as it does
public record Collation(
    int id, String name, UnaryOperator<byte[]> sortKey, boolean usesIcu, String locale) {
  public static final Collation NONE =
      new Collation(0, "none", UnaryOperator.identity(), false, "");

  private static final int MAX_LOCALE_LENGTH = 30;

  /// From a row of `_collation`. [Collations#of] makes each only once.
  static Collation of(Row row) {
    CollationOptions options = CollationOptions.read(row.map(5));
    String locale = row.text(4);
    if (locale.length() > MAX_LOCALE_LENGTH) {
      throw ErrorCode.CANT_CREATE_COLLATION.with("collation locale is too long");
    } else if (row.text(3).equalsIgnoreCase("ICU")) {
      return new Collation(
          row.id(0), row.text(1), IcuCollators.sortKeys(locale, options), true, locale);
    } else if (row.text(3).equalsIgnoreCase("BINARY")) {
      return new Collation(row.id(0), row.text(1), UnaryOperator.identity(), false, "");
    }
    throw ErrorCode.CANT_CREATE_COLLATION.with("unknown collation type");
  }
}
