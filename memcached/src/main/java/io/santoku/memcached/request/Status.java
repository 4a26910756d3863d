package io.santoku.memcached.request;

/// The binary protocol's status codes, with the message that Memcached sends for each.
public enum Status {
  SUCCESS(0x00, ""),
  NOT_FOUND(0x01, "Not found"),
  EXISTS(0x02, "Data exists for key."),
  TOO_LARGE(0x03, "Too large."),
  INVALID(0x04, "Invalid arguments"),
  NOT_STORED(0x05, "Not stored."),
  NOT_A_NUMBER(0x06, "Non-numeric server-side value for incr or decr"),
  NOT_ALLOWED(0x20, "Auth failure."),
  UNKNOWN_COMMAND(0x81, "Unknown command"),
  NO_MEMORY(0x82, "Out of memory"),
  INTERNAL_ERROR(0x84, "Internal error"),
  TEMPORARY_FAILURE(0x86, "Temporary failure");

  private final int code;
  private final String message;

  Status(int code, String message) {
    this.code = code;
    this.message = message;
  }

  public int code() {
    return code;
  }

  public String message() {
    return message;
  }
}
