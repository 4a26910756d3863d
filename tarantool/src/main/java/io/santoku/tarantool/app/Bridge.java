package io.santoku.tarantool.app;

import static java.lang.System.Logger.Level.ERROR;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.lua.HostFunction;
import io.santoku.lua.LastingInterpreter;
import io.santoku.lua.LuaStack;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Carries calls and errors between Java and Lua, either way. `boot.lua` is its other half.
final class Bridge implements AutoCloseable {
  private static final int MAX_CALLBACK_DEPTH = 64;

  /// In the place of a code: the error is the last one that Lua raised through Java.
  private static final int SAME_ERROR = -1;

  /// In the place of a code: the error is a plain string.
  private static final int PLAIN_ERROR = -2;

  final LastingInterpreter interpreter = LastingInterpreter.open(this::pushFailure);
  final LuaStack stack = interpreter.stack();

  private final int failureMark;
  private final int install;
  private final int describe;
  private @Nullable BoxException lastRaised;
  private int callbackDepth;

  Bridge() {
    require(interpreter.load(Objects.requireNonNull(source(Bridge.class, "boot")), "=boot"));
    pushSources(Bridge.class, LastingInterpreter.class);
    require(interpreter.call(1, 3));
    this.describe = stack.keep();
    this.install = stack.keep();
    this.failureMark = stack.keep();
  }

  /// Runs a resource, and leaves its result on the stack.
  void install(Class<?> neighbour, String name, Map<String, HostFunction> functions) {
    stack.pushKept(install);
    stack.push(name);
    pushSources(neighbour);
    stack.pushTable(0, functions.size());
    functions.forEach((key, function) -> {
      stack.push(key);
      interpreter.pushFunction(function);
      stack.set(-3);
    });
    require(interpreter.call(3, 1));
  }

  void callLua(int arguments, int results) {
    if (callbackDepth == MAX_CALLBACK_DEPTH) {
      stack.pop(arguments + 1);
      throw ErrorCode.PROC_LUA.with("C stack overflow");
    }
    callbackDepth++;
    boolean succeeded = interpreter.call(arguments, results);
    callbackDepth--;
    if (!succeeded) {
      throw popError();
    }
  }

  @Override
  public void close() {
    interpreter.close();
  }

  private BoxException popError() {
    int below = stack.size() - 1;
    stack.pushKept(describe);
    stack.pushCopy(-2);
    BoxException error;
    if (interpreter.call(1, 2)) {
      error = new BoxException((int) (long) stack.number(-2), stack.unicode(-1));
      lastRaised = error;
    } else {
      error = ErrorCode.PROC_LUA.with("Lua was stopped");
    }
    stack.resize(below);
    return error;
  }

  @SuppressWarnings("ReferenceEquality")
  private int pushFailure(Throwable failure, LuaStack results) {
    results.pushKept(failureMark);
    if (failure instanceof BoxException refusal) {
      results.push(refusal == lastRaised ? SAME_ERROR : (double) (refusal.code() & 0xFFFFFFFFL));
      results.pushUnicode(refusal.text());
    } else if (failure instanceof OutOfMemoryError) {
      results.push(PLAIN_ERROR);
      results.push("not enough memory");
    } else {
      System.getLogger(Bridge.class.getName()).log(ERROR, "A host function has failed", failure);
      results.push(PLAIN_ERROR);
      results.pushUnicode("Internal error: " + failure);
    }
    return 3;
  }

  private void pushSources(Class<?>... neighbours) {
    interpreter.pushFunction(caller -> {
      for (Class<?> neighbour : List.of(neighbours)) {
        byte[] source = source(neighbour, caller.unicode(1));
        if (source != null) {
          caller.push(source);
          return 1;
        }
      }
      return 0;
    });
  }

  private void require(boolean succeeded) {
    if (!succeeded) {
      throw new IllegalStateException(stack.unicode(-1));
    }
  }

  private static byte @Nullable [] source(Class<?> neighbour, String name) {
    try (InputStream source = neighbour.getResourceAsStream(name + ".lua")) {
      return source == null ? null : source.readAllBytes();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
