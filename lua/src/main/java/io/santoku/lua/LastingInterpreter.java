package io.santoku.lua;

import java.util.List;

/// A LuaJIT state that holds an application, and so outlives an interruption or a lack of memory,
/// as an [Interpreter] does not. It has every library and no sandbox: that is for its owner to
/// build. One thread uses it, with a stack of [Interpreter#STACK_BYTES].
public final class LastingInterpreter implements AutoCloseable {
  /// Turns what a host function has thrown into results, and says how many. It must not throw.
  public interface FailureHandler {
    int handle(Throwable failure, LuaStack stack);
  }

  // Without "jit", the compiler is never started.
  private static final List<String> LIBRARIES =
      List.of("base", "table", "string", "math", "bit", "os", "io", "debug", "ffi");
  private final LuaState state = LuaState.open(LIBRARIES);
  private final FailureHandler failures;

  /// Throws [LuaUnavailableException] if there is no LuaJIT here.
  public static LastingInterpreter open(FailureHandler failures) {
    return new LastingInterpreter(failures);
  }

  private LastingInterpreter(FailureHandler failures) {
    this.failures = failures;
  }

  public LuaStack stack() {
    return state.stack;
  }

  public long usedBytes() {
    return state.heap.usedBytes();
  }

  /// It holds while Lua code runs. Beyond it, host functions fail with an [OutOfMemoryError].
  public void setMaxBytes(long maxBytes) {
    state.heap.setMaxBytes(maxBytes);
  }

  public void collectGarbage() {
    state.collectGarbage();
  }

  /// Pushes source, never bytecode, as a function of the real globals, or else pushes why not.
  public boolean load(byte[] source, String name) {
    return state.load(source, name) == LuaState.OK;
  }

  /// Calls the function beneath its arguments. If it fails, one error takes the place of the
  /// results. A host function may use it too.
  public boolean call(int arguments, int results) {
    return state.call(arguments, results, 0) == LuaState.OK;
  }

  public void pushFunction(HostFunction function) {
    state.pushFunction(stack -> enter(function, stack));
  }

  /// Makes every instruction raise an error, until [#resume]. Any thread may call it, until
  /// [#close].
  public void interrupt() {
    state.interrupt();
  }

  public void resume() {
    state.resume();
  }

  @Override
  public void close() {
    state.close();
  }

  private int enter(HostFunction function, LuaStack stack) {
    try {
      if (state.heap.isOverLimit()) {
        // Code that allocates only by way of the host would otherwise never meet the limit.
        throw new OutOfMemoryError("not enough memory");
      }
      return function.call(stack);
    } catch (RuntimeException | Error failure) {
      stack.resize(0);
      return failures.handle(failure, stack);
    }
  }
}
