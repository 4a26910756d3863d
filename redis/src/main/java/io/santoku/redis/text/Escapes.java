package io.santoku.redis.text;

import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

/// How each byte is written between double quotes, in printable ASCII that [Words] reads back.
public final class Escapes {
  private static final List<String> BY_BYTE =
      IntStream.range(0, 256).mapToObj(Escapes::spell).toList();

  private Escapes() {}

  public static String of(byte value) {
    return BY_BYTE.get(value & 0xFF);
  }

  private static String spell(int value) {
    return switch (value) {
      case '"', '\\' -> "\\" + (char) value;
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      case '\b' -> "\\b";
      case 0x07 -> "\\a";
      default ->
          value >= ' ' && value <= '~'
              ? Character.toString(value)
              : "\\x" + HexFormat.of().toHexDigits((byte) value);
    };
  }
}
