package io.santoku.memcached.binary;

import io.santoku.memcached.request.Operation;
import io.santoku.memcached.request.Request;
import org.jspecify.annotations.Nullable;

/// A command of the binary protocol: its code, that of its quiet form, and the body that it takes.
enum Opcode {
  GET(0x00, 0x09, Operation.GET, 0, Body.KEY),
  GET_WITH_KEY(0x0C, 0x0D, Operation.GET, 0, Body.KEY),
  GET_AND_TOUCH(0x1D, 0x1E, Operation.GET, 4, Body.KEY),
  GET_AND_TOUCH_WITH_KEY(0x23, 0x24, Operation.GET, 4, Body.KEY),
  SET(0x01, 0x11, Operation.SET, 8, Body.KEY_AND_VALUE),
  ADD(0x02, 0x12, Operation.ADD, 8, Body.KEY_AND_VALUE),
  REPLACE(0x03, 0x13, Operation.REPLACE, 8, Body.KEY_AND_VALUE),
  APPEND(0x0E, 0x19, Operation.APPEND, 0, Body.KEY_AND_VALUE),
  PREPEND(0x0F, 0x1A, Operation.PREPEND, 0, Body.KEY_AND_VALUE),
  DELETE(0x04, 0x14, Operation.DELETE, 0, Body.KEY),
  INCREMENT(0x05, 0x15, Operation.INCREMENT, 20, Body.KEY),
  DECREMENT(0x06, 0x16, Operation.DECREMENT, 20, Body.KEY),
  TOUCH(0x1C, Operation.TOUCH, 4, Body.KEY),
  /// Its extras may be left out.
  FLUSH(0x08, 0x18, Operation.FLUSH, 4, Body.NOTHING),
  QUIT(0x07, 0x17, Operation.QUIT, 0, Body.NOTHING),
  NO_OP(0x0A, Operation.NO_OP, 0, Body.NOTHING),
  VERSION(0x0B, Operation.VERSION, 0, Body.NOTHING),
  STAT(0x10, Operation.STATS, 0, Body.OPTIONAL_KEY),
  VERBOSITY(0x1B, Operation.VERBOSITY, 4, Body.NOTHING),
  SASL_LIST_MECHANISMS(0x20, Operation.LIST_MECHANISMS, 0, Body.NOTHING),
  SASL_AUTH(0x21, Operation.LOG_IN, 0, Body.KEY_AND_VALUE),
  SASL_STEP(0x22, Operation.LOG_IN, 0, Body.KEY_AND_VALUE);

  /// What follows the extras.
  private enum Body {
    NOTHING,
    OPTIONAL_KEY,
    KEY,
    KEY_AND_VALUE
  }

  private static final @Nullable Opcode[] BY_CODE = new Opcode[256];

  static {
    for (Opcode opcode : values()) {
      BY_CODE[opcode.code] = opcode;
      BY_CODE[opcode.quietCode] = opcode;
    }
  }

  final Operation operation;
  private final int code;
  private final int quietCode;
  private final int extrasLength;
  private final Body body;

  Opcode(int code, Operation operation, int extrasLength, Body body) {
    this(code, code, operation, extrasLength, body);
  }

  Opcode(int code, int quietCode, Operation operation, int extrasLength, Body body) {
    this.code = code;
    this.quietCode = quietCode;
    this.operation = operation;
    this.extrasLength = extrasLength;
    this.body = body;
  }

  static @Nullable Opcode of(long header) {
    return BY_CODE[Header.opcode(header)];
  }

  static boolean returnsKey(long header) {
    Opcode opcode = of(header);
    return opcode == GET_WITH_KEY || opcode == GET_AND_TOUCH_WITH_KEY;
  }

  boolean isQuietIn(long header) {
    return Header.opcode(header) != code;
  }

  boolean accepts(int extras, int keyLength, long valueLength) {
    boolean isKeyRight =
        switch (body) {
          case NOTHING -> keyLength == 0;
          case OPTIONAL_KEY -> true;
          case KEY, KEY_AND_VALUE -> keyLength > 0;
        };
    return isKeyRight
        && keyLength <= Request.MAX_KEY_BYTES
        && (extras == extrasLength || (this == FLUSH && extras == 0))
        && (valueLength == 0 || body == Body.KEY_AND_VALUE);
  }
}
