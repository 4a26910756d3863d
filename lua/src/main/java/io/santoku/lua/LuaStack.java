package io.santoku.lua;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/// The stack of whichever coroutine has called the host, or else the main one. Indexes count from 1
/// at the bottom, and from -1 at the top. In text, each char stands for one byte.
///
/// A Lua error that passed through Java would end the process. So nothing here runs Lua code or
/// metamethods, a table must be known to be one, and pushes need [room][#hasRoomFor]; 20 slots are
/// always there.
public final class LuaStack {
  private static final int REGISTRY = -10000;

  private final MemorySegment lengthCell;

  long state;

  LuaStack(Arena arena) {
    this.lengthCell = arena.allocate(JAVA_LONG);
  }

  public int size() {
    return (int) Api.look(Api.GETTOP, state, 0, 0);
  }

  /// It must have at least that many values.
  public void resize(int size) {
    Api.look(Api.SETTOP, state, size, 0);
  }

  public void pop(int count) {
    resize(-count - 1);
  }

  public boolean hasRoomFor(int slots) {
    return (int) Api.call(Api.CHECKSTACK, state, slots) != 0;
  }

  public LuaType type(int index) {
    return LuaType.of((int) Api.look(Api.TYPE, state, index, 0));
  }

  public boolean isTrue(int index) {
    return (int) Api.look(Api.TOBOOLEAN, state, index, 0) != 0;
  }

  public double number(int index) {
    return Api.toNumber(state, index);
  }

  /// Where a string's bytes are, for as long as it is on the stack, or zero for a value that is
  /// neither a string nor a number. [#lastLength] then tells how many they are.
  public long bytes(int index) {
    return Api.call(Api.TOLSTRING, state, index, lengthCell.address());
  }

  /// As [#bytes], for a value that is known to be a string.
  public long string(int index) {
    return Api.look(Api.TOLSTRING, state, index, lengthCell.address());
  }

  public int lastLength() {
    return (int) lengthCell.get(JAVA_LONG, 0);
  }

  /// At most the start of a string, and empty for a value that has no text.
  public String text(int index, int maxBytes) {
    long address = bytes(index);
    int length = address == 0 ? 0 : Math.min(lastLength(), maxBytes);
    return new String(
        MemorySegment.ofAddress(address).reinterpret(length).toArray(JAVA_BYTE), ISO_8859_1);
  }

  /// A copy of a string, and empty for a value that has no text.
  public byte[] byteArray(int index) {
    long address = bytes(index);
    int length = address == 0 ? 0 : lastLength();
    return MemorySegment.ofAddress(address).reinterpret(length).toArray(JAVA_BYTE);
  }

  /// A string that is taken to be UTF-8.
  public String unicode(int index) {
    return new String(byteArray(index), UTF_8);
  }

  public void pushNil() {
    Api.look(Api.PUSHNIL, state, 0, 0);
  }

  public void push(boolean value) {
    Api.look(Api.PUSHBOOLEAN, state, value ? 1 : 0, 0);
  }

  /// LuaJIT keeps its other types in the bits of NaNs, and takes care of those that it is given.
  public void push(double number) {
    Api.pushNumber(state, number);
  }

  public void push(long address, int length) {
    Api.call(Api.PUSHLSTRING, state, address, length);
  }

  public void push(String text) {
    push(text.getBytes(ISO_8859_1));
  }

  public void pushUnicode(String text) {
    push(text.getBytes(UTF_8));
  }

  public void push(byte[] bytes) {
    try (var arena = Arena.ofConfined()) {
      push(arena.allocateFrom(JAVA_BYTE, bytes).address(), bytes.length);
    }
  }

  public void pushCopy(int index) {
    Api.look(Api.PUSHVALUE, state, index, 0);
  }

  public void pushTable(int elements, int fields) {
    Api.call(Api.CREATETABLE, state, elements, fields);
  }

  /// Replaces the key at the top by its value in a table, and returns the value's type.
  public LuaType get(int table) {
    Api.look(Api.RAWGET, state, table, 0);
    return type(-1);
  }

  /// Pops a value and the key beneath it, which must be neither nil nor NaN, into a table.
  public void set(int table) {
    Api.call(Api.RAWSET, state, table);
  }

  public void pushElement(int table, int position) {
    Api.look(Api.RAWGETI, state, table, position);
  }

  /// Pops a value into a table.
  public void setElement(int table, int position) {
    Api.call(Api.RAWSETI, state, table, position);
  }

  /// Pushes a value's metatable if it has one, and returns whether it has.
  public boolean pushMetatable(int index) {
    return (int) Api.look(Api.GETMETATABLE, state, index, 0) != 0;
  }

  /// Replaces a key of a table, or nil, by the next key and its value. At the end it only pops.
  public boolean next(int table) {
    return (int) Api.call(Api.NEXT, state, table) != 0;
  }

  /// Pops a value and keeps it alive, under the number that it returns.
  public int keep() {
    return (int) Api.call(Api.REF, state, REGISTRY);
  }

  public void pushKept(int reference) {
    pushElement(REGISTRY, reference);
  }

  public void forget(int reference) {
    Api.call(Api.UNREF, state, REGISTRY, reference);
  }
}
