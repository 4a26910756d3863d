package io.santoku.redis.script;

import io.santoku.lua.LuaStack;
import io.santoku.lua.LuaType;
import java.util.Locale;

/// The names by which a table stands for a reply that is no array.
enum Field {
  ERR,
  OK,
  DOUBLE,
  BIG_NUMBER,
  VERBATIM_STRING,
  MAP,
  SET,
  FORMAT,
  STRING,
  IGNORE_ERROR_STATS_UPDATE;

  /// The names as Lua strings, made once.
  static final class Names {
    private final LuaStack stack;
    private final int[] kept = new int[values().length];

    Names(LuaStack stack) {
      this.stack = stack;
      for (Field field : values()) {
        stack.push(field.name().toLowerCase(Locale.ROOT));
        kept[field.ordinal()] = stack.keep();
      }
    }

    void push(Field field) {
      stack.pushKept(kept[field.ordinal()]);
    }

    /// Pushes a field of the table at the top if it is of this type, and returns whether it has.
    boolean get(Field field, LuaType type) {
      push(field);
      boolean found = stack.get(-2) == type;
      if (!found) {
        stack.pop(1);
      }
      return found;
    }

    /// Pushes a table and a field's name, for the value and [LuaStack#set] to follow.
    void beginTable(Field field) {
      stack.pushTable(0, 1);
      push(field);
    }
  }
}
