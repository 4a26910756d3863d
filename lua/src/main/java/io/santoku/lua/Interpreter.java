package io.santoku.lua;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// One LuaJIT state, with its sandbox. One thread uses it, except where a method says otherwise;
/// that thread needs a stack of [#STACK_BYTES].
public final class Interpreter implements AutoCloseable {
  /// For the deepest recursion that the sandbox allows. Only what is used takes memory.
  public static final long STACK_BYTES = 512 << 20;

  private static final List<String> STANDARD_LIBRARIES =
      List.of("base", "table", "string", "math", "bit", "os", "debug");
  private final LuaState state = LuaState.open(STANDARD_LIBRARIES);
  private final LuaStack stack = state.stack;
  private final int sandbox;

  private boolean ranOutOfMemory;
  private boolean hostHasOverdrawn;
  private volatile boolean interrupted;
  private @Nullable Throwable hostFailure;

  /// Throws [LuaUnavailableException] if there is no LuaJIT here.
  public static Interpreter open() {
    return new Interpreter();
  }

  private Interpreter() {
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
    return state.heap.usedBytes();
  }

  public void setMaxBytes(long maxBytes) {
    state.heap.setMaxBytes(maxBytes);
  }

  /// Runs a resource beside a class, with the whole standard library. It is given the sandbox and a
  /// table of host functions, and its one result is left on the stack.
  public void runTrusted(Class<?> neighbour, String name, Map<String, HostFunction> host) {
    pushTrusted(neighbour, name);
    stack.pushKept(sandbox);
    pushFunctions(host);
    require(call(2, 1, 0));
  }

  /// For a host function that gives trusted Lua more to run: pushes the text of a resource beside a
  /// class, and a table of host functions.
  public void pushModule(Class<?> neighbour, String name, Map<String, HostFunction> host) {
    stack.push(sourceOf(neighbour, name));
    pushFunctions(host);
  }

  /// Pushes a client's source, never bytecode, as a function in the sandbox, or else pushes why
  /// not.
  public boolean compile(long source, int length, String name) {
    stack.pushKept(sandbox);
    stack.push("confine");
    stack.get(-2);
    boolean compiled = succeeded(state.load(source, length, "@" + name)) && call(1, 1, 0);
    int outcome = stack.keep();
    stack.pop(compiled ? 1 : 2);
    stack.pushKept(outcome);
    stack.forget(outcome);
    return compiled;
  }

  /// Calls the function beneath its arguments. If it fails, one error takes the place of the
  /// results, by way of the function at the index `handler` unless that is zero.
  public boolean call(int arguments, int results, int handler) {
    boolean succeeded = succeeded(state.call(arguments, results, handler));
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
    state.interrupt();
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
    state.close();
  }

  private boolean succeeded(int status) {
    ranOutOfMemory |= status == LuaState.OUT_OF_MEMORY;
    return status == LuaState.OK;
  }

  private void pushTrusted(Class<?> neighbour, String name) {
    require(succeeded(state.load(sourceOf(neighbour, name), "=" + name)));
  }

  private void pushFunctions(Map<String, HostFunction> functions) {
    stack.pushTable(0, functions.size());
    functions.forEach((key, function) -> {
      stack.push(key);
      pushFunction(function);
      stack.set(-3);
    });
  }

  private void pushFunction(HostFunction function) {
    state.pushFunction(_ -> enter(function));
  }

  private void require(boolean succeeded) {
    if (!succeeded) {
      throw new IllegalStateException(stack.text(-1, Short.MAX_VALUE));
    }
  }

  private int enter(HostFunction function) {
    try {
      if (state.heap.isOverLimit()) {
        // Code that allocates only by way of the host would otherwise never meet the limit.
        hostHasOverdrawn = true;
        state.interrupt();
        return 0;
      }
      return function.call(stack);
    } catch (RuntimeException | Error failure) {
      hostFailure = failure;
      interrupt();
      return 0;
    }
  }

  private static byte[] sourceOf(Class<?> neighbour, String name) {
    try (InputStream source = neighbour.getResourceAsStream(name + ".lua")) {
      return Objects.requireNonNull(source, name).readAllBytes();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
