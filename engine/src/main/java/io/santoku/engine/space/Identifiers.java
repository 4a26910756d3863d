package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import java.util.regex.Pattern;

/// The rule for the names of spaces, indexes, fields and the like.
public final class Identifiers {
  private static final int MAX_LENGTH = 65_000;
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cn}\\p{Zl}\\p{Zp}\\uFFFD]");

  private Identifiers() {}

  public static String checked(String name) {
    if (name.isEmpty() || name.length() > MAX_LENGTH || UNPRINTABLE.matcher(name).find()) {
      throw ErrorCode.IDENTIFIER.with(name);
    }
    return name;
  }
}
