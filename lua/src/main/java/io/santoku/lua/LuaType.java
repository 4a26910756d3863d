package io.santoku.lua;

/// The types of value, in the order of the C API's codes.
public enum LuaType {
  NONE,
  NIL,
  BOOLEAN,
  LIGHT_USERDATA,
  NUMBER,
  STRING,
  TABLE,
  FUNCTION,
  OTHER;

  private static final LuaType[] ALL = values();

  static LuaType of(int code) {
    return ALL[Math.min(code + 1, OTHER.ordinal())];
  }
}
