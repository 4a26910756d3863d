package io.santoku.redis.script;

import io.santoku.engine.tuple.MessageReader;
import io.santoku.lua.Interpreter;
import io.santoku.lua.LuaStack;
import io.santoku.lua.LuaType;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.DoubleText;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import org.jspecify.annotations.Nullable;

/// Turns what a script returns into a reply.
final class ResultWriter {
  static final int MAX_DEPTH = 1000;
  private static final int SLOTS_PER_LEVEL = 4;
  private static final int MAX_LINE_BYTES = 64 << 20;

  private final Call call;
  private final Interpreter lua;
  private final LuaStack stack;
  private final Field.Names names;
  private boolean hasBooleans;

  /// Null until a script has used `box`.
  private @Nullable TupleValues tupleValues;

  ResultWriter(Call call, Interpreter lua, Field.Names names) {
    this.call = call;
    this.lua = lua;
    this.stack = lua.stack();
    this.names = names;
  }

  void setTupleValues(TupleValues values) {
    tupleValues = values;
  }

  /// Replies with the value at the top, and throws it if that is an error. `hasBooleans` says
  /// whether the script has chosen RESP3.
  void write(boolean hasBooleans) {
    this.hasBooleans = hasBooleans;
    write(call.client().reply, 0);
  }

  private void write(Reply reply, int depth) {
    switch (stack.type(-1)) {
      case STRING -> reply.bulk(stack.string(-1), stack.lastLength());
      case NUMBER -> reply.integer(truncate(stack.number(-1)));
      case BOOLEAN -> writeBoolean(reply, stack.isTrue(-1));
      case TABLE -> writeTable(reply, depth);
      case OTHER -> writeUserdata(reply);
      default -> reply.nil();
    }
    stack.pop(1);
  }

  /// What does not fit gives what it does in Redis on x86-64.
  private static long truncate(double number) {
    return Math.abs(number) < 0x1p63 ? (long) number : Long.MIN_VALUE;
  }

  private void writeUserdata(Reply reply) {
    byte[] message = tupleValues == null ? null : tupleValues.messageOf(stack.size());
    if (message == null) {
      reply.nil();
    } else {
      MessageReplies.write(call, new MessageReader(message), 0);
    }
  }

  private void writeBoolean(Reply reply, boolean value) {
    if (hasBooleans) {
      reply.bool(value);
    } else if (value) {
      reply.integer(1);
    } else {
      reply.nil();
    }
  }

  private void writeTable(Reply reply, int depth) {
    if (lua.isInterrupted()) {
      reply.error(LuaRuntime.KILLED);
    } else if (depth == MAX_DEPTH || !stack.hasRoomFor(SLOTS_PER_LEVEL)) {
      reply.error("ERR reached lua stack limit");
    } else if (names.get(Field.ERR, LuaType.STRING)) {
      writeError(depth);
    } else if (names.get(Field.OK, LuaType.STRING)) {
      reply.status(popLine());
    } else if (names.get(Field.DOUBLE, LuaType.NUMBER)) {
      DoubleText.reply(call, stack.number(-1));
      stack.pop(1);
    } else if (names.get(Field.BIG_NUMBER, LuaType.STRING)) {
      reply.bigNumber(popLine());
    } else if (!writesVerbatim(reply)
        && !writesKeyed(reply, Field.MAP, depth)
        && !writesKeyed(reply, Field.SET, depth)) {
      writeArray(reply, depth);
    }
  }

  private void writeError(int depth) {
    String text = popLine();
    boolean isCounted = names.get(Field.IGNORE_ERROR_STATS_UPDATE, LuaType.BOOLEAN);
    stack.pop(isCounted ? 1 : 0);
    var error = new ErrorReply(text, isCounted);
    if (depth == 0) {
      throw error;
    }
    call.refuse(error);
  }

  private boolean writesVerbatim(Reply reply) {
    if (!names.get(Field.VERBATIM_STRING, LuaType.TABLE)) {
      return false;
    }
    String format = names.get(Field.FORMAT, LuaType.STRING) ? popLine() : null;
    boolean isWhole = format != null && names.get(Field.STRING, LuaType.STRING);
    if (isWhole) {
      reply.verbatim((format + "   ").substring(0, 3), stack.bytes(-1), stack.lastLength());
    }
    stack.pop(isWhole ? 2 : 1);
    return isWhole;
  }

  private boolean writesKeyed(Reply reply, Field kind, int depth) {
    if (!names.get(kind, LuaType.TABLE)) {
      return false;
    }
    int count = 0;
    for (stack.pushNil(); stack.next(-2); stack.pop(1)) {
      count++;
    }
    if (kind == Field.MAP) {
      reply.map(count);
    } else {
      reply.set(count);
    }
    stack.pushNil();
    while (stack.next(-2)) {
      stack.pushCopy(-2);
      write(reply, depth + 1);
      if (kind == Field.MAP) {
        write(reply, depth + 1);
      } else {
        stack.pop(1);
      }
    }
    stack.pop(1);
    return true;
  }

  /// It ends at the first nil.
  private void writeArray(Reply reply, int depth) {
    int count = 0;
    while (hasElement(count + 1)) {
      count++;
    }
    reply.array(count);
    for (int position = 1; position <= count; position++) {
      stack.pushElement(-1, position);
      write(reply, depth + 1);
    }
  }

  private boolean hasElement(int position) {
    stack.pushElement(-1, position);
    boolean found = stack.type(-1) != LuaType.NIL;
    stack.pop(1);
    return found;
  }

  private String popLine() {
    String line = stack.text(-1, MAX_LINE_BYTES);
    stack.pop(1);
    return line;
  }
}
