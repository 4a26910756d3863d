package io.santoku.lua;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// One LuaJIT state, with its sandbox. One thread uses it, except where a method says otherwise;
/// that thread needs a stack of [#STACK_BYTES].
///
/// The JIT compiler is never started, since compiled loops cannot be interrupted. The limit on
/// memory holds only while Lua code runs: refusing the host would raise an error through Java.
public final class Interpreter implements AutoCloseable {
  /// For the deepest recursion that the sandbox allows. Only what is used takes memory.
  public static final long STACK_BYTES = 512 << 20;

  private static final List<String> STANDARD_LIBRARIES =
      List.of("base", "table", "string", "math", "bit", "os", "debug");
  private static final int COUNT_HOOK = 1 << 3;
  private static final int OUT_OF_MEMORY = 4;

  private final Arena arena = Arena.ofConfined();
  private final LuaStack stack = new LuaStack(arena);
  private final Heap heap;
  private final long main;
  private final int sandbox;

  private boolean ranOutOfMemory;
  private boolean hostHasOverdrawn;
  private volatile boolean interrupted;
  private @Nullable Throwable hostFailure;

  /// Throws [LuaUnavailableException] if there is no LuaJIT here.
  public static Interpreter open() {
    String failure = NativeLibrary.LUAJIT.failure();
    if (failure != null) {
      throw new LuaUnavailableException(failure);
    }
    return new Interpreter();
  }

  private Interpreter() {
    this.main = Api.call(Api.NEWSTATE, 0, 0);
    if (main == 0) {
      arena.close();
      throw new LuaUnavailableException("there is no memory for an interpreter");
    }
    this.heap = new Heap(main, arena);
    stack.state = main;
    for (String library : STANDARD_LIBRARIES) {
      Api.call(Api.PUSHCCLOSURE, main, Api.find("luaopen_" + library).address(), 0);
      stack.push(library.equals("base") ? "" : library);
      require(call(1, 0, 0));
    }
    pushTrusted(Interpreter.class, "sandbox");
    pushFunction(caller -> {
      caller.push(sourceOf(Interpreter.class, caller.text(1, Byte.MAX_VALUE)));
      return 1;
    });
    require(call(1, 1, 0));
    this.sandbox = stack.keep();
  }

  public LuaStack stack() {
    return stack;
  }

  public long usedBytes() {
    return heap.usedBytes();
  }

  public void setMaxBytes(long maxBytes) {
    heap.setMaxBytes(maxBytes);
  }

  /// Runs a resource beside a class, with the whole standard library. It is given the sandbox and a
  /// table of host functions, and its one result is left on the stack.
  public void runTrusted(Class<?> neighbour, String name, Map<String, HostFunction> host) {
    pushTrusted(neighbour, name);
    stack.pushKept(sandbox);
    stack.pushTable(0, host.size());
    host.forEach((key, function) -> {
      stack.push(key);
      pushFunction(function);
      stack.set(-3);
    });
    require(call(2, 1, 0));
  }

  /// Pushes a client's source, never bytecode, as a function in the sandbox, or else pushes why
  /// not.
  public boolean compile(long source, int length, String name) {
    stack.pushKept(sandbox);
    stack.push("confine");
    stack.get(-2);
    boolean compiled = load(source, length, "@" + name) && call(1, 1, 0);
    int outcome = stack.keep();
    stack.pop(compiled ? 1 : 2);
    stack.pushKept(outcome);
    stack.forget(outcome);
    return compiled;
  }

  /// Calls the function beneath its arguments. If it fails, one error takes the place of the
  /// results, by way of the function at the index `handler` unless that is zero.
  public boolean call(int arguments, int results, int handler) {
    heap.enforceLimit(true);
    boolean succeeded = succeeded(Api.call(Api.PCALL, main, arguments, results, handler, 0));
    Throwable failure = hostFailure;
    if (failure != null) {
      hostFailure = null;
      throw new IllegalStateException("a host function has failed", failure);
    }
    if (hostHasOverdrawn) {
      stack.pop(succeeded ? results : 1);
      stack.push("not enough memory");
      return false;
    }
    return succeeded;
  }

  /// Makes every further instruction raise an error. Any thread may call it, until [#close].
  public void interrupt() {
    interrupted = true;
    failEveryInstruction();
  }

  /// Whether it has been interrupted or has run out of memory, and is good only for closing.
  public boolean isSpent() {
    return interrupted || ranOutOfMemory || hostHasOverdrawn;
  }

  public boolean isInterrupted() {
    return interrupted;
  }

  @Override
  public void close() {
    Api.call(Api.CLOSE, main, 0);
    arena.close();
  }

  private void failEveryInstruction() {
    Api.call(Api.SETHOOK, main, Api.ERROR.address(), COUNT_HOOK, 1, 0);
  }

  private boolean load(long source, int length, String name) {
    try (var text = Arena.ofConfined()) {
      heap.enforceLimit(true);
      return succeeded(
          Api.call(
              Api.LOADBUFFERX,
              main,
              source,
              length,
              text.allocateFrom(name).address(),
              text.allocateFrom("t").address()));
    }
  }

  private boolean succeeded(long status) {
    heap.enforceLimit(false);
    ranOutOfMemory |= (int) status == OUT_OF_MEMORY;
    return (int) status == 0;
  }

  private void pushTrusted(Class<?> neighbour, String name) {
    stack.push(sourceOf(neighbour, name));
    long source = stack.bytes(-1);
    int length = stack.lastLength();
    int text = stack.keep();
    require(load(source, length, "=" + name));
    stack.forget(text);
  }

  private void pushFunction(HostFunction function) {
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

  private void require(boolean succeeded) {
    if (!succeeded) {
      throw new IllegalStateException(stack.text(-1, Short.MAX_VALUE));
    }
  }

  @SuppressWarnings("UnusedMethod") // Lua calls it.
  private int enter(HostFunction function, long state) {
    heap.enforceLimit(false);
    stack.state = state;
    try {
      if (heap.isOverLimit()) {
        // Code that allocates only by way of the host would otherwise never meet the limit.
        hostHasOverdrawn = true;
        failEveryInstruction();
        return 0;
      }
      return function.call(stack);
    } catch (RuntimeException | Error failure) {
      hostFailure = failure;
      interrupt();
      return 0;
    } finally {
      stack.state = main;
      heap.enforceLimit(true);
    }
  }

  private static String sourceOf(Class<?> neighbour, String name) {
    try (InputStream source = neighbour.getResourceAsStream(name + ".lua")) {
      return new String(Objects.requireNonNull(source, name).readAllBytes(), ISO_8859_1);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
