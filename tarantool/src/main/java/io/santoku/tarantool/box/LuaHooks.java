package io.santoku.tarantool.box;

import io.santoku.engine.space.Index;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.SpaceHooks;
import io.santoku.engine.tuple.Messages;
import io.santoku.lua.LuaStack;
import io.santoku.tarantool.app.Environment;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Runs triggers and the functions of indexes, by way of `triggers.lua` and `function_bodies.lua`.
final class LuaHooks implements SpaceHooks {
  private final Environment environment;
  private final int runTriggers;
  private final int keysOf;

  /// The numbers are those of kept Lua functions.
  LuaHooks(Environment environment, int runTriggers, int keysOf) {
    this.environment = environment;
    this.runTriggers = runTriggers;
    this.keysOf = keysOf;
  }

  @Override
  public byte @Nullable [] beforeReplace(
      Space space, byte @Nullable [] old, byte @Nullable [] replacement, Operation operation) {
    return run("before_replace", space, old, replacement, operation);
  }

  @Override
  public void afterReplace(
      Space space, byte @Nullable [] old, byte @Nullable [] replacement, Operation operation) {
    run("on_replace", space, old, replacement, operation);
  }

  @Override
  public List<byte[]> keysOf(Index index, byte[] tuple) {
    LuaStack stack = environment.stack();
    stack.pushKept(keysOf);
    stack.push((double) index.functionId());
    stack.pushUnicode(index.name());
    stack.pushUnicode(index.spaceName());
    stack.push(tuple);
    return Messages.split(Objects.requireNonNull(call(4)));
  }

  private byte @Nullable [] run(
      String event,
      Space space,
      byte @Nullable [] old,
      byte @Nullable [] replacement,
      Operation operation) {
    LuaStack stack = environment.stack();
    stack.pushKept(runTriggers);
    stack.push(event);
    stack.push((double) space.id());
    Call.push(stack, old);
    Call.push(stack, replacement);
    stack.push(operation.name());
    return call(5);
  }

  private byte @Nullable [] call(int arguments) {
    environment.callLua(arguments, 1);
    LuaStack stack = environment.stack();
    byte[] result = stack.isTrue(-1) ? stack.byteArray(-1) : null;
    stack.pop(1);
    return result;
  }
}
