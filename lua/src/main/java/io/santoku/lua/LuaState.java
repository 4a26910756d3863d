package io.santoku.lua;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.invoke.MethodHandles;
import java.util.List;

/// A bare LuaJIT state, and the ways into it and back out. One thread uses it, except where a
/// method says otherwise.
///
/// The JIT compiler is never started, since compiled loops cannot be interrupted. The limit on
/// memory holds only while Lua code runs: refusing the host would raise an error through Java.
final class LuaState implements AutoCloseable {
  static final int OK = 0;
  static final int OUT_OF_MEMORY = 4;

  private static final int GLOBALS = -10002;
  private static final int COLLECT = 2;
  private static final int COUNT_HOOK = 1 << 3;

  private final Arena arena = Arena.ofConfined();

  final LuaStack stack = new LuaStack(arena);
  final Heap heap;

  private final long main;
  private boolean isLimited;

  /// Throws [LuaUnavailableException] if there is no LuaJIT here.
  static LuaState open(List<String> libraries) {
    String failure = NativeLibrary.LUAJIT.failure();
    if (failure != null) {
      throw new LuaUnavailableException(failure);
    }
    long main = Api.call(Api.NEWSTATE, 0, 0);
    if (main == 0) {
      throw new LuaUnavailableException("there is no memory for an interpreter");
    }
    var state = new LuaState(main);
    libraries.forEach(state::openLibrary);
    return state;
  }

  private LuaState(long main) {
    this.main = main;

    this.heap = new Heap(main, arena);
    stack.state = main;
  }

  /// Pushes source, never bytecode, as a function of the real globals, or else pushes why not.
  /// Returns the status.
  int load(long source, int length, String name) {
    try (var text = Arena.ofConfined()) {
      long chunkName = text.allocateFrom(name).address();
      long mode = text.allocateFrom("t").address();
      enforceLimit(true);
      int status = (int) Api.call(Api.LOADBUFFERX, stack.state, source, length, chunkName, mode);
      enforceLimit(false);
      return status;
    }
  }

  /// As the other, for source on the heap.
  int load(byte[] source, String name) {
    try (var text = Arena.ofConfined()) {
      return load(text.allocateFrom(JAVA_BYTE, source).address(), source.length, name);
    }
  }

  /// Calls the function beneath its arguments, and returns the status. If it fails, one error takes
  /// the place of the results, by way of the function at the index `handler` unless that is zero.
  int call(int arguments, int results, int handler) {
    enforceLimit(true);
    int status = (int) Api.call(Api.PCALL, stack.state, arguments, results, handler, 0);
    enforceLimit(false);
    return status;
  }

  /// The function must not throw.
  void pushFunction(HostFunction function) {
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

  void collectGarbage() {
    Api.call(Api.GC, main, COLLECT, 0);
  }

  /// Makes every instruction raise an error, until [#resume]. Any thread may call it, until
  /// [#close].
  void interrupt() {
    Api.call(Api.SETHOOK, main, Api.ERROR.address(), COUNT_HOOK, 1, 0);
  }

  void resume() {
    Api.call(Api.SETHOOK, main, 0, 0, 0, 0);
  }

  @Override
  public void close() {
    heap.setMaxBytes(Long.MAX_VALUE);
    Api.call(Api.CLOSE, main, 0);
    arena.close();
  }

  private void openLibrary(String name) {
    stack.push(name);
    Api.call(Api.PUSHCCLOSURE, main, Api.find("luaopen_" + name).address(), 0);
    stack.push(name.equals("base") ? "" : name);
    if (call(1, 1, 0) != OK) {
      throw new LuaUnavailableException(stack.unicode(-1));
    }
    stack.set(GLOBALS);
  }

  @SuppressWarnings("UnusedMethod") // Lua calls it.
  private int enter(HostFunction function, long state) {
    // A finalizer may call the host while the host itself is allocating.
    boolean wasLimited = isLimited;
    enforceLimit(false);
    long outerState = stack.state;
    stack.state = state;
    try {
      return function.call(stack);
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
