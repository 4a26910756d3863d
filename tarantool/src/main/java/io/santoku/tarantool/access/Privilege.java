package io.santoku.tarantool.access;

import java.util.Locale;

/// What a row of `_priv` can allow. The order is that of its bits.
public enum Privilege {
  READ,
  WRITE,
  EXECUTE,
  SESSION,
  USAGE,
  CREATE,
  DROP,
  ALTER;

  static final int ALL = 0xFF;

  /// What every user starts with on the universe.
  static final int BASIC = SESSION.bit() | USAGE.bit();

  int bit() {
    return 1 << ordinal();
  }

  /// As it starts an error's text.
  String label() {
    return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
  }
}
