package io.santoku.lua;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.invoke.MethodHandles;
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
  private static final int GLOBALS = -10002;
  private static final int COLLECT = 2;
  private static final int COUNT_HOOK = 1 << 3;

  private final Arena arena = Arena.ofConfined();
  private final LuaStack stack = new LuaStack(arena);
  private final FailureHandler failures;
  private final Heap heap;
  private final long main;
  private boolean isLimited;

  /// Throws [LuaUnavailableException] if there is no LuaJIT here.
  public static LastingInterpreter open(FailureHandler failures) {
    String failure = NativeLibrary.LUAJIT.failure();
    if (failure != null) {
      throw new LuaUnavailableException(failure);
    }
    return new LastingInterpreter(failures);
  }

  private LastingInterpreter(FailureHandler failures) {
    this.failures = failures;
    this.main = Api.call(Api.NEWSTATE, 0, 0);
    if (main == 0) {
      arena.close();
      throw new LuaUnavailableException("there is no memory for an interpreter");
    }
    this.heap = new Heap(main, arena);
    stack.state = main;
    for (String library : LIBRARIES) {
      stack.push(library);
      Api.call(Api.PUSHCCLOSURE, main, Api.find("luaopen_" + library).address(), 0);
      stack.push(library.equals("base") ? "" : library);
      if (!call(1, 1)) {
        throw new LuaUnavailableException(stack.unicode(-1));
      }
      stack.set(GLOBALS);
    }
  }

  public LuaStack stack() {
    return stack;
  }

  public long usedBytes() {
    return heap.usedBytes();
  }

  /// It holds while Lua code runs. Beyond it, host functions fail with an [OutOfMemoryError].
  public void setMaxBytes(long maxBytes) {
    heap.setMaxBytes(maxBytes);
  }

  public void collectGarbage() {
    Api.call(Api.GC, main, COLLECT, 0);
  }

  /// Pushes source, never bytecode, as a function of the real globals, or else pushes why not.
  public boolean load(byte[] source, String name) {
    try (var text = Arena.ofConfined()) {
      return (int)
              Api.call(
                  Api.LOADBUFFERX,
                  stack.state,
                  text.allocateFrom(JAVA_BYTE, source).address(),
                  source.length,
                  text.allocateFrom(name).address(),
                  text.allocateFrom("t").address())
          == 0;
    }
  }

  /// Calls the function beneath its arguments. If it fails, one error takes the place of the
  /// results. A host function may use it too.
  public boolean call(int arguments, int results) {
    enforceLimit(true);
    int status = (int) Api.call(Api.PCALL, stack.state, arguments, results, 0, 0);
    enforceLimit(false);
    return status == 0;
  }

  public void pushFunction(HostFunction function) {
    long stub =
        Upcalls.to(
            MethodHandles.lookup(),
            "enter",
            List.of(HostFunction.class),
            FunctionDescriptor.of(JAVA_INT, JAVA_LONG),
            arena,
            this,
            function);
    Api.call(Api.PUSHCCLOSURE, stack.state, stub, 0);
  }

  /// Makes every instruction raise an error, until [#resume]. Any thread may call it, until
  /// [#close].
  public void interrupt() {
    Api.call(Api.SETHOOK, main, Api.ERROR.address(), COUNT_HOOK, 1, 0);
  }

  public void resume() {
    Api.call(Api.SETHOOK, main, 0, 0, 0, 0);
  }

  @Override
  public void close() {
    heap.setMaxBytes(Long.MAX_VALUE);
    Api.call(Api.CLOSE, main, 0);
    arena.close();
  }

  @SuppressWarnings("UnusedMethod") // Lua calls it.
  private int enter(HostFunction function, long state) {
    // A finalizer may call the host while the host itself is allocating.
    boolean wasLimited = isLimited;
    enforceLimit(false);
    long outerState = stack.state;
    stack.state = state;
    try {
      if (heap.isOverLimit()) {
        // Code that allocates only by way of the host would otherwise never meet the limit.
        throw new OutOfMemoryError("not enough memory");
      }
      return function.call(stack);
    } catch (RuntimeException | Error failure) {
      stack.resize(0);
      return failures.handle(failure, stack);
    } finally {
      stack.state = outerState;
      enforceLimit(wasLimited);
    }
  }

  private void enforceLimit(boolean enforces) {
    isLimited = enforces;
    heap.enforceLimit(enforces);
  }
}
