package io.santoku.engine.space;

import io.santoku.engine.tuple.ByteBuilder;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldType;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageType;
import io.santoku.engine.tuple.Messages;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteOrder;
import java.util.Arrays;

/// Turns a key's parts into bytes that sort as they do. No part's bytes start with another's, so
/// the first parts of a key are a prefix of it. docs/file-formats.md has the encoding.
final class KeyEncoding {
  static final int NULL = 1;
  private static final int FALSE = 2;
  private static final int TRUE = 3;
  private static final int NOT_A_NUMBER = 4;
  private static final int MINUS_INFINITY = 5;

  /// Plus the number's sign.
  private static final int ZERO = 7;

  private static final int INFINITY = 9;
  private static final int STRING = 10;
  private static final int BINARY = 11;
  private static final int UUID = 12;
  private static final int DOUBLE = 13;

  /// Plus or minus the length of the integer that follows.
  private static final int INTEGER = 32;

  private static final int EXPONENT_BIAS = 1 << 15;

  private static final long EACH_BYTE = 0x0101_0101_0101_0101L;
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private KeyEncoding() {}

  /// Types of one family encode alike.
  static FieldType familyOf(FieldType type) {
    return switch (type) {
      case UNSIGNED, INTEGER -> FieldType.INTEGER;
      case DOUBLE -> FieldType.DOUBLE;
      default -> FieldType.SCALAR;
    };
  }

  /// Reads a value that is nil or of the part's type.
  static void append(ByteBuilder key, MessageReader value, KeyPart part) {
    MessageType type = value.type();
    switch (type) {
      case NIL -> {
        value.skip();
        key.append(NULL);
      }
      case BOOLEAN -> key.append(value.readBoolean() ? TRUE : FALSE);
      case STRING -> appendString(key, value, part.collation());
      case BINARY -> appendPayload(key, BINARY, value);
      case UUID -> {
        var uuid = value.readUuid();
        key.append(UUID);
        key.append(uuid.getMostSignificantBits(), Long.BYTES);
        key.append(uuid.getLeastSignificantBits(), Long.BYTES);
      }
      case UNSIGNED, NEGATIVE ->
          appendInteger(key, value.readInteger(), type == MessageType.NEGATIVE, part.type());
      case FLOAT, DOUBLE -> appendFloating(key, value.readFloating(), part.type());
      case DECIMAL -> appendNumber(key, value.readDecimal());
      default -> throw ErrorCode.FIELD_TYPE.with(part.field() + 1, part.type().label());
    }
  }

  /// The lowest bytes that are above all keys with this prefix, which is not empty.
  static byte[] after(byte[] prefix) {
    int last = prefix.length - 1;
    while (prefix[last] == (byte) 0xFF) {
      last--;
    }
    byte[] bound = Arrays.copyOf(prefix, last + 1);
    bound[last]++;
    return bound;
  }

  /// Above nil and NaN, and not above any other number.
  static byte[] lowestNumber() {
    return new byte[] {MINUS_INFINITY};
  }

  /// A whole number must equal the same integer, and a fraction the decimal that it prints as.
  static BigDecimal decimalOf(double finite) {
    return finite == Math.rint(finite) ? new BigDecimal(finite) : BigDecimal.valueOf(finite);
  }

  static byte[] joined(byte[] first, byte[] second) {
    byte[] both = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, both, first.length, second.length);
    return both;
  }

  static boolean startsWith(byte[] key, byte[] prefix) {
    return key.length >= prefix.length
        && Arrays.equals(key, 0, prefix.length, prefix, 0, prefix.length);
  }

  private static void appendString(ByteBuilder key, MessageReader value, Collation collation) {
    if (collation.id() == Collation.NONE.id()) {
      appendPayload(key, STRING, value);
    } else {
      byte[] sortKey = collation.sortKey().apply(value.readPayload());
      appendBytes(key, STRING, sortKey, 0, sortKey.length);
    }
  }

  private static void appendPayload(ByteBuilder key, int tag, MessageReader value) {
    int length = value.readPayloadLength();
    int end = value.position() + length;
    appendBytes(key, tag, value.bytes(), value.position(), end);
    value.moveTo(end);
  }

  private static void appendBytes(ByteBuilder key, int tag, byte[] bytes, int from, int to) {
    key.append(tag);
    int at = from;
    // Nearly all have nothing to escape, and go a word at a time.
    for (; to - at >= Long.BYTES; at += Long.BYTES) {
      long word = (long) LONG.get(bytes, at);
      if (((word - 2 * EACH_BYTE) & ~word & (EACH_BYTE << 7)) != 0) {
        break;
      }
      key.append(word, Long.BYTES);
    }
    for (; at < to; at++) {
      if ((bytes[at] & 0xFE) == 0) {
        key.append(1);
        key.append(bytes[at] + 1);
      } else {
        key.append(bytes[at]);
      }
    }
    key.append(0);
  }

  private static void appendInteger(
      ByteBuilder key, long bits, boolean isNegative, FieldType type) {
    if (familyOf(type) != FieldType.INTEGER) {
      appendNumber(
          key,
          isNegative || bits >= 0
              ? BigDecimal.valueOf(bits)
              : new BigDecimal(Messages.unsigned(bits)));
      return;
    }
    int width = Long.BYTES - Long.numberOfLeadingZeros(isNegative ? ~bits : bits) / Byte.SIZE;
    key.append(isNegative ? INTEGER - 1 - width : INTEGER + width);
    key.append(bits, width);
  }

  private static void appendFloating(ByteBuilder key, double value, FieldType type) {
    if (Double.isNaN(value)) {
      key.append(NOT_A_NUMBER);
    } else if (type == FieldType.DOUBLE) {
      long bits = Double.doubleToLongBits(value + 0.0);
      key.append(DOUBLE);
      key.append(bits < 0 ? ~bits : bits | Long.MIN_VALUE, Long.BYTES);
    } else if (Double.isInfinite(value)) {
      key.append(value < 0 ? MINUS_INFINITY : INFINITY);
    } else {
      appendNumber(key, decimalOf(value));
    }
  }

  private static void appendNumber(ByteBuilder key, BigDecimal value) {
    key.append(ZERO + value.signum());
    if (value.signum() == 0) {
      return;
    }
    int inversion = value.signum() < 0 ? -1 : 0;
    BigDecimal shortest = value.stripTrailingZeros();
    String digits = shortest.unscaledValue().abs().toString();
    key.append((EXPONENT_BIAS + digits.length() - shortest.scale()) ^ inversion, Short.BYTES);
    for (int i = 0; i < digits.length(); i += 2) {
      int second = i + 1 < digits.length() ? digits.charAt(i + 1) - '0' : 0;
      key.append((1 + 10 * (digits.charAt(i) - '0') + second) ^ inversion);
    }
    key.append(inversion);
  }
}
