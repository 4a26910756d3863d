package io.santoku.lua;

/// Java that Lua can call.
public interface HostFunction {
  /// The arguments are on the stack, from index 1. Returns how many results it has pushed. If it
  /// throws, Lua gets no results and the interpreter is [interrupted][Interpreter#interrupt].
  int call(LuaStack stack);
}
