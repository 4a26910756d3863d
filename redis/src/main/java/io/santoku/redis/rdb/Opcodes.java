package io.santoku.redis.rdb;

/// The first bytes of all that an RDB file holds besides [values][RdbType].
final class Opcodes {
  /// Only in Valkey's files.
  static final int SLOT_IMPORT = 0xF3;

  static final int SLOT_SIZE = 0xF4;
  static final int LIBRARY = 0xF5;
  static final int LIBRARY_PRERELEASE = 0xF6;
  static final int MODULE_STATE = 0xF7;
  static final int IDLE_SECONDS = 0xF8;
  static final int FREQUENCY = 0xF9;
  static final int FIELD = 0xFA;
  static final int DATABASE_SIZE = 0xFB;
  static final int DEADLINE_MILLIS = 0xFC;
  static final int DEADLINE_SECONDS = 0xFD;
  static final int SELECT_DATABASE = 0xFE;
  static final int END = 0xFF;

  private Opcodes() {}
}
