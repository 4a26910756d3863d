package io.santoku.tarantool;

/// The keys of the maps that are a packet's header and body.
public final class PacketKeys {
  /// Of a request, or else the status of a reply.
  public static final int TYPE = 0x00;

  public static final int SYNC = 0x01;
  public static final int SCHEMA_VERSION = 0x05;
  public static final int STREAM_ID = 0x0A;

  public static final int SPACE_ID = 0x10;
  public static final int INDEX_ID = 0x11;
  public static final int LIMIT = 0x12;
  public static final int OFFSET = 0x13;
  public static final int ITERATOR = 0x14;
  public static final int INDEX_BASE = 0x15;
  public static final int FETCH_POSITION = 0x1F;
  public static final int KEY = 0x20;
  public static final int TUPLE = 0x21;
  public static final int FUNCTION_NAME = 0x22;
  public static final int USER_NAME = 0x23;
  public static final int EXPRESSION = 0x27;
  public static final int OPERATIONS = 0x28;
  public static final int AFTER_POSITION = 0x2E;
  public static final int AFTER_TUPLE = 0x2F;
  public static final int DATA = 0x30;
  public static final int ERROR = 0x31;
  public static final int SQL_TEXT = 0x40;
  public static final int SQL_BIND = 0x41;
  public static final int STATEMENT_ID = 0x43;
  public static final int VERSION = 0x54;
  public static final int FEATURES = 0x55;
  public static final int AUTH_TYPE = 0x5B;

  /// Not Tarantool's: the [Inquiry] that a router adds to a request for a shard.
  static final int INQUIRY = 0x5351;

  private PacketKeys() {}
}
