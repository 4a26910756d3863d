package io.santoku.redis.script;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageType;
import io.santoku.engine.tuple.MessageWriter;
import io.santoku.engine.tuple.Messages;
import io.santoku.lua.LuaStack;
import io.santoku.lua.LuaType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Carries values between MessagePack and a script's Lua. `box.lua` is its other half.
///
/// A tuple, and any value that Lua could not hold exactly, is a userdata that stands for its
/// MessagePack. Indexes of the stack must count from the bottom.
final class TupleValues {
  private static final int MAX_DEPTH = 128;
  private static final int MAX_BYTES = 64 << 20;
  private static final int SLOTS_PER_LEVEL = 6;
  private static final int ALWAYS_DENSE_LENGTH = 10;
  private static final long MAX_EXACT_INTEGER = 1L << 53;

  /// What [#split] leaves for Lua to make, in the order of `makers` there.
  private enum Part {
    NULL,
    ARRAY,
    MAP,
    OPAQUE
  }

  private final LuaStack stack;

  /// A table from each such userdata to its MessagePack.
  private final int messages;

  TupleValues(LuaStack stack) {
    this.stack = stack;
    stack.pushTable(0, 0);
    this.messages = stack.keep();
  }

  int pushMessages() {
    stack.pushKept(messages);
    return 1;
  }

  /// Null unless the value stands for MessagePack.
  byte @Nullable [] messageOf(int index) {
    stack.pushKept(messages);
    stack.pushCopy(index);
    byte[] message = stack.get(-2) == LuaType.STRING ? stack.byteArray(-1) : null;
    stack.pop(2);
    return message;
  }

  byte[] tupleAt(int index) {
    var out = new MessageWriter();
    write(out, index, 0);
    byte[] tuple = out.toByteArray();
    if (new MessageReader(tuple).type() != MessageType.ARRAY) {
      throw ErrorCode.TUPLE_NOT_ARRAY.with();
    }
    return tuple;
  }

  /// As [#tupleAt], but one value stands for a key of one part, and nil for a key of none.
  byte[] keyAt(int index) {
    var out = new MessageWriter();
    out.arrayHeader(1);
    write(out, index, 0);
    byte[] key = out.toByteArray();
    return switch (new MessageReader(key, 1).type()) {
      case NIL -> Messages.tuple();
      case ARRAY -> Arrays.copyOfRange(key, 1, key.length);
      case MAP -> throw ErrorCode.TUPLE_NOT_ARRAY.with();
      default -> key;
    };
  }

  /// Pushes a list of an array's elements, or of a map's keys and values in turn, and a table of
  /// the [Part] at each position where that list has only MessagePack.
  int split(byte[] container) {
    var reader = new MessageReader(container);
    int count =
        reader.type() == MessageType.MAP ? 2 * reader.readMapHeader() : reader.readArrayHeader();
    stack.pushTable(count, 0);
    stack.pushTable(0, 0);
    for (int position = 1; position <= count; position++) {
      Part part = push(reader);
      stack.setElement(-3, position);
      if (part != null) {
        stack.push(part.ordinal() + 1);
        stack.setElement(-2, position);
      }
    }
    return 2;
  }

  private @Nullable Part push(MessageReader reader) {
    int start = reader.position();
    MessageType type = reader.type();
    Part part = null;
    switch (type) {
      case BOOLEAN -> stack.push(reader.readBoolean());
      case FLOAT, DOUBLE -> stack.push(reader.readFloating());
      case STRING, BINARY -> stack.push(reader.readPayload());
      case UNSIGNED, NEGATIVE -> {
        long number = reader.readInteger();
        long least = type == MessageType.UNSIGNED ? 0 : -MAX_EXACT_INTEGER;
        if (number >= least && number <= MAX_EXACT_INTEGER) {
          stack.push((double) number);
        } else {
          part = Part.OPAQUE;
        }
      }
      case NIL -> part = Part.NULL;
      case ARRAY -> part = Part.ARRAY;
      case MAP -> part = Part.MAP;
      case DECIMAL, UUID, EXTENSION -> part = Part.OPAQUE;
    }
    if (part != null) {
      stack.push(reader.moveTo(start).readEncoded());
    }
    return part;
  }

  private void write(MessageWriter out, int index, int depth) {
    // Tables that share parts can stand for far more than they take.
    if (out.length() > MAX_BYTES) {
      throw ErrorCode.MEMTX_MAX_TUPLE_SIZE.with(out.length());
    }
    switch (stack.type(index)) {
      case NONE, NIL -> out.nil();
      case BOOLEAN -> out.bool(stack.isTrue(index));
      case NUMBER -> writeNumber(out, stack.number(index));
      case STRING -> out.string(stack.byteArray(index));
      case TABLE -> writeTable(out, index, depth);
      case FUNCTION, LIGHT_USERDATA, OTHER -> {
        byte[] message = messageOf(index);
        if (message == null) {
          throw ErrorCode.PROC_LUA.with("unsupported Lua type in a tuple");
        }
        out.append(message);
      }
    }
  }

  private static void writeNumber(MessageWriter out, double number) {
    if (number != Math.rint(number) || number < -0x1p63 || number >= 0x1p64) {
      out.floating(number);
    } else if (number >= 0x1p63) {
      out.unsigned((long) (number - 0x1p64));
    } else {
      out.integer((long) number);
    }
  }

  /// As in Tarantool, it is an array if its keys are positions and not too sparse.
  private void writeTable(MessageWriter out, int table, int depth) {
    if (depth == MAX_DEPTH || !stack.hasRoomFor(SLOTS_PER_LEVEL)) {
      throw ErrorCode.PROC_LUA.with("Too high nest level - " + (depth + 1));
    }
    int count = 0;
    double highest = 0;
    for (stack.pushNil(); stack.next(table); stack.pop(1)) {
      double key = stack.type(-2) == LuaType.NUMBER ? stack.number(-2) : 0;
      highest = Math.max(highest, key >= 1 && key == Math.rint(key) ? key : Double.MAX_VALUE);
      count++;
    }
    if (highest > Math.max(2.0 * count, ALWAYS_DENSE_LENGTH) || asksToBeMap(table)) {
      out.mapHeader(count);
      for (stack.pushNil(); stack.next(table); stack.pop(1)) {
        write(out, stack.size() - 1, depth + 1);
        write(out, stack.size(), depth + 1);
      }
      return;
    }
    out.arrayHeader((int) highest);
    for (int position = 1; position <= highest; position++) {
      stack.pushElement(table, position);
      write(out, stack.size(), depth + 1);
      stack.pop(1);
    }
  }

  private boolean asksToBeMap(int table) {
    if (!stack.pushMetatable(table)) {
      return false;
    }
    stack.push("__serialize");
    boolean asks = stack.get(-2) == LuaType.STRING && stack.text(-1, 3).equals("map");
    stack.pop(2);
    return asks;
  }
}
