package io.santoku.tarantool.box;

import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.lua.HostFunction;
import io.santoku.lua.LuaStack;
import io.santoku.sql.run.Refusals;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// One call of a host function: its arguments, from one, and its results. The caller is this
/// package's Lua, so what it passes as MessagePack is well formed.
final class Call {
  private final LuaStack stack;
  private int results;

  private Call(LuaStack stack) {
    this.stack = stack;
  }

  static HostFunction to(Consumer<Call> body) {
    return stack -> {
      var call = new Call(stack);
      try {
        body.accept(call);
      } catch (MemoryExhaustedException exhausted) {
        throw Refusals.of(exhausted);
      }
      return call.results;
    };
  }

  /// Zero for nil.
  long integer(int position) {
    return (long) stack.number(position);
  }

  boolean flag(int position) {
    return stack.isTrue(position);
  }

  byte[] bytes(int position) {
    return stack.byteArray(position);
  }

  String text(int position) {
    return stack.unicode(position);
  }

  /// Keeps an argument alive, under the number that it returns.
  int keep(int position) {
    stack.pushCopy(position);
    return stack.keep();
  }

  void give(long number) {
    stack.push((double) number);
    results++;
  }

  void give(boolean flag) {
    stack.push(flag);
    results++;
  }

  void give(byte @Nullable [] bytes) {
    push(stack, bytes);
    results++;
  }

  /// Gives a list of the strings that the consumer is then handed.
  Consumer<byte[]> giveList() {
    stack.pushTable(0, 0);
    results++;
    int[] length = {0};
    return bytes -> {
      stack.push(bytes);
      stack.setElement(-2, ++length[0]);
    };
  }

  static void push(LuaStack stack, byte @Nullable [] bytes) {
    if (bytes == null) {
      stack.pushNil();
    } else {
      stack.push(bytes);
    }
  }
}
