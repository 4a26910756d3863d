package io.santoku.redis.script;

import io.santoku.engine.memory.Memory;
import io.santoku.lua.LuaStack;
import io.santoku.lua.LuaType;
import io.santoku.redis.protocol.Decimals;
import io.santoku.redis.text.Doubles;

/// Turns a command's reply into a Lua value.
final class ReplyReader {
  private static final int SLOTS_PER_LEVEL = 8;
  private static final int FORMAT_BYTES = 3;

  /// Asked for a larger table, LuaJIT may raise an error.
  private static final int MAX_ELEMENTS = 1 << 26;

  private final LuaStack stack;
  private final Field.Names names;
  private long at;

  ReplyReader(LuaStack stack, Field.Names names) {
    this.stack = stack;
    this.names = names;
  }

  /// Pushes the one whole reply at an address. Returns false, with rubbish on the stack, if that is
  /// full or no table could hold the reply.
  boolean push(long reply) {
    at = reply;
    return pushNext();
  }

  private boolean pushNext() {
    byte type = Memory.getByte(at);
    long line = at + 1;
    int length = 0;
    while (Memory.getByte(line + length) != '\r') {
      length++;
    }
    at = line + length + 2;
    switch (type) {
      case ':' -> stack.push((double) Decimals.parse(line, length));
      case '$' -> pushBulk((int) Decimals.parse(line, length));
      case '+' -> pushText(Field.OK, line, length);
      case '-' -> pushError(line, length);
      case '_' -> stack.pushNil();
      case '#' -> stack.push(Memory.getByte(line) == 't');
      case ',' -> pushDouble(Doubles.parse(line, length));
      case '(' -> pushText(Field.BIG_NUMBER, line, length);
      case '=' -> pushVerbatim((int) Decimals.parse(line, length));
      default -> {
        int count = (int) Decimals.parse(line, length);
        boolean isKeyed = type == '%' || type == '~';
        return count <= MAX_ELEMENTS
            && stack.hasRoomFor(SLOTS_PER_LEVEL)
            && (isKeyed ? pushKeyed(type == '%', count) : pushArray(count));
      }
    }
    return true;
  }

  private void pushBulk(int length) {
    if (length < 0) {
      stack.push(false);
    } else {
      stack.push(at, length);
      at += length + 2;
    }
  }

  private void pushText(Field field, long text, int length) {
    names.beginTable(field);
    stack.push(text, length);
    stack.set(-3);
  }

  private void pushError(long text, int length) {
    pushText(Field.ERR, text, length);
    names.push(Field.IGNORE_ERROR_STATS_UPDATE);
    stack.push(true);
    stack.set(-3);
  }

  private void pushDouble(double number) {
    names.beginTable(Field.DOUBLE);
    stack.push(number);
    stack.set(-3);
  }

  private void pushVerbatim(int length) {
    names.beginTable(Field.VERBATIM_STRING);
    pushText(Field.FORMAT, at, FORMAT_BYTES);
    names.push(Field.STRING);
    stack.push(at + FORMAT_BYTES + 1, length - FORMAT_BYTES - 1);
    stack.set(-3);
    stack.set(-3);
    at += length + 2;
  }

  private boolean pushArray(int count) {
    if (count < 0) {
      stack.push(false);
      return true;
    }
    stack.pushTable(count, 0);
    for (int position = 1; position <= count; position++) {
      if (!pushNext()) {
        return false;
      }
      stack.setElement(-2, position);
    }
    return true;
  }

  private boolean pushKeyed(boolean hasValues, int count) {
    names.beginTable(hasValues ? Field.MAP : Field.SET);
    stack.pushTable(0, count);
    for (int i = 0; i < count; i++) {
      if (!pushNext()) {
        return false;
      }
      boolean hasKey = stack.type(-1) != LuaType.NIL;
      if (!hasValues) {
        stack.push(true);
      } else if (!pushNext()) {
        return false;
      }
      if (hasKey) {
        stack.set(-3);
      } else {
        stack.pop(2);
      }
    }
    stack.set(-3);
    return true;
  }
}
