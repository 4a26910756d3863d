package io.santoku.sql.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.engine.tuple.ErrorCode;
import java.util.Arrays;

/// A statement as it comes over the wire.
public final class StatementText {
  private StatementText() {}

  /// A bad byte is refused, as a literal would not keep it.
  public static String decode(byte[] utf8) {
    var text = new String(utf8, UTF_8);
    if (text.indexOf('\uFFFD') >= 0 && !Arrays.equals(text.getBytes(UTF_8), utf8)) {
      throw ErrorCode.SQL_EXECUTE.with("it is not UTF-8; pass other bytes as parameters");
    }
    return text;
  }
}
