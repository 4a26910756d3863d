package io.santoku.engine.tuple;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.UUID;

/// Builds MessagePack, each value in its shortest encoding.
public final class MessageWriter extends ByteBuilder {
  public void nil() {
    append(0xC0);
  }

  public void bool(boolean value) {
    append(value ? 0xC3 : 0xC2);
  }

  public void unsigned(long value) {
    if (value >= 0 && value < 0x80) {
      append((int) value);
    } else {
      sized(0xCC, value);
    }
  }

  public void integer(long value) {
    if (value >= 0) {
      unsigned(value);
    } else if (value >= -32) {
      append((int) value);
    } else {
      int log =
          value >= Byte.MIN_VALUE
              ? 0
              : value >= Short.MIN_VALUE ? 1 : value >= Integer.MIN_VALUE ? 2 : 3;
      append(0xD0 + log);
      append(value, 1 << log);
    }
  }

  public void floating(float value) {
    append(0xCA);
    append(Float.floatToRawIntBits(value), Float.BYTES);
  }

  public void floating(double value) {
    append(0xCB);
    append(Double.doubleToRawLongBits(value), Double.BYTES);
  }

  public void decimal(BigDecimal value) {
    extension(MessageReader.DECIMAL_EXTENSION, PackedDecimals.write(value));
  }

  public void uuid(UUID value) {
    append(0xD8);
    append(MessageReader.UUID_EXTENSION);
    append(value.getMostSignificantBits(), Long.BYTES);
    append(value.getLeastSignificantBits(), Long.BYTES);
  }

  public void string(String text) {
    string(text.getBytes(UTF_8));
  }

  public void string(byte[] bytes) {
    if (bytes.length < 32) {
      append(0xA0 + bytes.length);
    } else {
      sized(0xD9, bytes.length);
    }
    append(bytes);
  }

  public void binary(byte[] bytes) {
    sized(0xC4, bytes.length);
    append(bytes);
  }

  public void extension(int code, byte[] bytes) {
    if (bytes.length <= 16 && Integer.bitCount(bytes.length) == 1) {
      append(0xD4 + Integer.numberOfTrailingZeros(bytes.length));
    } else {
      sized(0xC7, bytes.length);
    }
    append(code);
    append(bytes);
  }

  public void arrayHeader(int elements) {
    header(0x90, 0xDC, elements);
  }

  public void mapHeader(int pairs) {
    header(0x80, 0xDE, pairs);
  }

  private void header(int shortForm, int longForm, int count) {
    if (count < 16) {
      append(shortForm + count);
    } else {
      boolean isWide = count > 0xFFFF;
      append(isWide ? longForm + 1 : longForm);
      append(count, isWide ? Integer.BYTES : Short.BYTES);
    }
  }

  /// For the families whose forms of 1, 2, 4 and 8 bytes have consecutive codes.
  private void sized(int firstCode, long value) {
    int log = value >>> 8 == 0 ? 0 : value >>> 16 == 0 ? 1 : value >>> 32 == 0 ? 2 : 3;
    append(firstCode + log);
    append(value, 1 << log);
  }
}
