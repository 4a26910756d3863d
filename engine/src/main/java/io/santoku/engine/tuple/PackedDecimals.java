package io.santoku.engine.tuple;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;

/// Tarantool's encoding of a decimal: its scale as a MessagePack integer, then two digits to a
/// byte, and the sign in the last half byte.
final class PackedDecimals {
  private static final int MAX_DIGITS = 38;
  private static final int PLUS = 0xC;
  private static final int MINUS = 0xD;
  private static final int OTHER_MINUS = 0xB;

  private PackedDecimals() {}

  static BigDecimal read(byte[] bytes, int from, int to) {
    var reader = new MessageReader(bytes).wrap(bytes, from, to);
    long scale = reader.readInteger();
    int digitBytes = to - reader.position();
    if (scale < -MAX_DIGITS
        || scale > MAX_DIGITS
        || digitBytes < 1
        || digitBytes > MAX_DIGITS / 2 + 1) {
      throw MessageReader.malformed();
    }
    String halves = HexFormat.of().formatHex(bytes, reader.position(), to);
    String digits = halves.substring(0, halves.length() - 1);
    int sign = bytes[to - 1] & 0xF;
    if (sign < 10 || digits.chars().anyMatch(digit -> digit > '9')) {
      throw MessageReader.malformed();
    }
    var magnitude = new BigDecimal(new BigInteger(digits), (int) scale);
    return sign == MINUS || sign == OTHER_MINUS ? magnitude.negate() : magnitude;
  }

  static byte[] write(BigDecimal value) {
    var writer = new MessageWriter();
    writer.integer(value.scale());
    String halves =
        value.unscaledValue().abs() + Integer.toHexString(value.signum() < 0 ? MINUS : PLUS);
    writer.append(HexFormat.of().parseHex(halves.length() % 2 == 0 ? halves : "0" + halves));
    return writer.toByteArray();
  }
}
