package io.santoku.lua;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/// The functions of LuaJIT's C API. Use it only once the [NativeLibrary] is known to have loaded.
///
/// Those on integers and pointers are all called through one handle, which is quicker to make than
/// one for each. That is sound where the library exists: the first six such arguments go in
/// registers whatever their width, and a function ignores those that it does not declare.
final class Api {
  static final MemorySegment NEWSTATE = find("luaL_newstate");
  static final MemorySegment GETALLOCF = find("lua_getallocf");
  static final MemorySegment SETALLOCF = find("lua_setallocf");
  static final MemorySegment GC = find("lua_gc");
  static final MemorySegment CLOSE = find("lua_close");
  static final MemorySegment LOADBUFFERX = find("luaL_loadbufferx");
  static final MemorySegment PCALL = find("lua_pcall");
  static final MemorySegment SETHOOK = find("lua_sethook");
  static final MemorySegment ERROR = find("lua_error");
  static final MemorySegment GETTOP = find("lua_gettop");
  static final MemorySegment SETTOP = find("lua_settop");
  static final MemorySegment CHECKSTACK = find("lua_checkstack");
  static final MemorySegment PUSHVALUE = find("lua_pushvalue");
  static final MemorySegment TYPE = find("lua_type");
  static final MemorySegment TOBOOLEAN = find("lua_toboolean");
  static final MemorySegment TONUMBER = find("lua_tonumber");
  static final MemorySegment TOLSTRING = find("lua_tolstring");
  static final MemorySegment PUSHNIL = find("lua_pushnil");
  static final MemorySegment PUSHBOOLEAN = find("lua_pushboolean");
  static final MemorySegment PUSHNUMBER = find("lua_pushnumber");
  static final MemorySegment PUSHLSTRING = find("lua_pushlstring");
  static final MemorySegment PUSHCCLOSURE = find("lua_pushcclosure");
  static final MemorySegment CREATETABLE = find("lua_createtable");
  static final MemorySegment RAWGET = find("lua_rawget");
  static final MemorySegment RAWSET = find("lua_rawset");
  static final MemorySegment RAWGETI = find("lua_rawgeti");
  static final MemorySegment RAWSETI = find("lua_rawseti");
  static final MemorySegment GETMETATABLE = find("lua_getmetatable");
  static final MemorySegment NEXT = find("lua_next");
  static final MemorySegment REF = find("luaL_ref");
  static final MemorySegment UNREF = find("luaL_unref");

  private static final MethodHandle ON_INTEGERS =
      handle(
          FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));
  private static final MethodHandle LOOKING =
      handle(
          FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
          Linker.Option.critical(false));
  private static final MethodHandle TAKING_NUMBER =
      handle(FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_DOUBLE), Linker.Option.critical(false));
  private static final MethodHandle GIVING_NUMBER =
      handle(
          FunctionDescriptor.of(JAVA_DOUBLE, JAVA_LONG, JAVA_INT), Linker.Option.critical(false));

  private Api() {}

  static MemorySegment find(String name) {
    return NativeLibrary.LUAJIT.symbols().findOrThrow(name);
  }

  static long call(MemorySegment function, long state, long first) {
    return call(function, state, first, 0, 0, 0);
  }

  static long call(MemorySegment function, long state, long first, long second) {
    return call(function, state, first, second, 0, 0);
  }

  /// Of a result that is an `int`, only the low half means anything.
  static long call(
      MemorySegment function, long state, long first, long second, long third, long fourth) {
    try {
      return (long) ON_INTEGERS.invokeExact(function, state, first, second, third, fourth);
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  /// A quicker [#call], for a function that is always brief and cannot call back into Java.
  static long look(MemorySegment function, long state, long first, long second) {
    try {
      return (long) LOOKING.invokeExact(function, state, first, second);
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  static void pushNumber(long state, double number) {
    try {
      TAKING_NUMBER.invokeExact(PUSHNUMBER, state, number);
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  static double toNumber(long state, int index) {
    try {
      return (double) GIVING_NUMBER.invokeExact(TONUMBER, state, index);
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  private static MethodHandle handle(FunctionDescriptor descriptor, Linker.Option... options) {
    return Linker.nativeLinker().downcallHandle(descriptor, options);
  }
}
