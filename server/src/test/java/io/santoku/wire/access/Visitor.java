package io.santoku.wire.access;

import java.util.Locale;

/// Who walks a route.
enum Visitor {
  /// Never logs in.
  ANONYMOUS,
  /// May run nearly every command, and any Lua, but only on its own keys and tables.
  RESTRICTED,
  /// May do everything.
  OWNER;

  static final String PASSWORD = "open-sesame";

  String userName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
