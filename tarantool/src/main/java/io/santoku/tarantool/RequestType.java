package io.santoku.tarantool;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import org.jspecify.annotations.Nullable;

/// What a packet asks for.
public enum RequestType {
  SELECT(1),
  INSERT(2),
  REPLACE(3),
  UPDATE(4),
  DELETE(5),
  /// The CALL of Tarantool 1.6, whose every result is a tuple.
  CALL_16(6),
  AUTH(7),
  EVAL(8),
  UPSERT(9),
  CALL(10),
  EXECUTE(11),
  NOP(12),
  /// With an id in the place of a text, it forgets that statement.
  PREPARE(13),
  PING(64),
  ID(73);

  private static final @Nullable RequestType[] BY_CODE = new RequestType[ID.code + 1];

  static {
    for (RequestType type : values()) {
      BY_CODE[type.code] = type;
    }
  }

  private final int code;

  RequestType(int code) {
    this.code = code;
  }

  public int code() {
    return code;
  }

  static RequestType of(long code) {
    RequestType type = code >= 0 && code < BY_CODE.length ? BY_CODE[(int) code] : null;
    if (type == null) {
      throw refusal(code);
    }
    return type;
  }

  static BoxException noStreams() {
    return ErrorCode.UNSUPPORTED.with("Santoku", "streams; use box.begin() in a function");
  }

  private static BoxException refusal(long code) {
    return switch ((int) Math.min(code, Integer.MAX_VALUE)) {
      case 14, 15, 16 -> noStreams();
      case 65, 66, 67, 68, 69, 70 ->
          ErrorCode.UNSUPPORTED.with("Santoku", "Tarantool's replication");
      default -> ErrorCode.UNKNOWN_REQUEST_TYPE.with(Long.toUnsignedString(code));
    };
  }
}
