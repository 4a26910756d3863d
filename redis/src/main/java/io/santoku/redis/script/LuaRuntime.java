package io.santoku.redis.script;

import io.santoku.engine.memory.Slice;
import io.santoku.lua.Interpreter;
import io.santoku.lua.LuaStack;
import io.santoku.lua.LuaType;
import io.santoku.lua.LuaUnavailableException;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.ScriptWatch;
import io.santoku.redis.command.ScriptWatch.Kind;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/// An interpreter with Redis's API in it. Scripts have one and functions another.
final class LuaRuntime implements AutoCloseable {
  static final String KILLED = "ERR Script killed by user with SCRIPT KILL...";

  private static final System.Logger LOG = System.getLogger(LuaRuntime.class.getName());
  private static final List<System.Logger.Level> LOG_LEVELS =
      List.of(
          System.Logger.Level.TRACE,
          System.Logger.Level.DEBUG,
          System.Logger.Level.INFO,
          System.Logger.Level.WARNING);
  private static final int FIRST_KEY = 3;

  /// As many as `run_script` names.
  private static final int MAX_WORDS_ON_STACK = 8;

  private static final int MAX_LOG_BYTES = 1024;
  private static final int MAX_ERROR_BYTES = 1 << 20;
  private static final long MIN_COLLECTED_BYTES = 4 << 20;

  // What stays at the bottom of the stack.
  private static final int API = 1;
  private static final int DESCRIBE = 2;
  private static final int GLOBALS = 3;
  private static final int KEYS_NAME = 4;
  private static final int ARGV_NAME = 5;
  private static final int RUN_SCRIPT = 6;
  private static final int BASE = RUN_SCRIPT;

  private final Call call;
  private final Kind kind;
  private final AtomicLong reportedBytes;

  private final Interpreter lua;
  private final Runnable interrupt;
  private final LuaStack stack;
  private final CommandBridge bridge;
  private final ResultWriter writer;
  private long bytesAfterCollection;

  LuaRuntime(Call call, Kind kind, AtomicLong reportedBytes) {
    this.call = call;
    this.kind = kind;
    this.reportedBytes = reportedBytes;

    try {
      this.lua = Interpreter.open();
    } catch (LuaUnavailableException missing) {
      throw new ErrorReply("ERR Lua is not available: " + missing.getMessage());
    }
    this.interrupt = lua::interrupt;
    this.stack = lua.stack();
    var names = new Field.Names(stack);
    this.bridge = new CommandBridge(call, stack, names);
    this.writer = new ResultWriter(call, lua, names);
    lua.runTrusted(
        LuaRuntime.class,
        "redis",
        Map.of(
            "run_command",
            bridge.runner::runCommand,
            "is_permitted",
            bridge.runner::isPermitted,
            "set_version",
            bridge::setVersion,
            "open_box",
            this::openBox,
            "sha1",
            LuaRuntime::sha1,
            "log",
            LuaRuntime::log,
            "version",
            LuaRuntime::version));
    pushOfApi("describe");
    pushOfApi("globals");
    stack.push("KEYS");
    stack.push("ARGV");
    pushOfApi("run_script");
  }

  LuaStack stack() {
    return stack;
  }

  /// Whether it must be closed, and everything compiled again in another.
  boolean isSpent() {
    return lua.isSpent();
  }

  /// Returns the function's reference, or throws an error that starts with `ifWrong`.
  int compile(Source source, String ifWrong) {
    Slice code = source.code();
    lua.setMaxBytes(call.server().scriptFacts().maxBytes);
    try {
      if (!lua.compile(code.address(), code.length(), chunkName())) {
        throw new ErrorReply(ifWrong + stack.text(-1, MAX_ERROR_BYTES));
      }
      return stack.keep();
    } finally {
      tidy();
    }
  }

  /// Runs a program on the keys and arguments that follow a request's third word, and replies.
  void run(Program program, Request request, int keyCount, boolean isReadOnly) {
    call.showToMonitors(request);
    bridge.begin(program, isReadOnly);
    try {
      boolean succeeded;
      int version;
      try {
        succeeded =
            callWatched(kind, program.name(), request, pushCall(program, request, keyCount));
      } finally {
        version = bridge.end();
      }
      if (!succeeded) {
        throw failureOf(program);
      }
      writer.write(version > 2); // Still watched: tables that share parts can take for ever.
    } finally {
      endWatch();
      tidy();
    }
  }

  /// Runs a library's code, and has `reader` go through the list that `load_library` returns.
  void load(int chunk, Runnable reader) {
    try {
      pushOfApi("load_library");
      stack.pushKept(chunk);
      boolean succeeded;
      try {
        succeeded = callWatched(Kind.LIBRARY, "", new Request(), 1);
      } finally {
        endWatch();
      }
      if (!succeeded || lua.isInterrupted()) {
        throw new ErrorReply(
            "ERR Error registering functions: "
                + (lua.isInterrupted() ? "ERR FUNCTION LOAD timeout" : errorText()));
      }
      reader.run();
    } finally {
      stack.forget(chunk);
      tidy();
    }
  }

  @Override
  public void close() {
    lua.close();

    bridge.close();
    reportedBytes.set(0);
  }

  /// Follow it with [#endWatch].
  private boolean callWatched(Kind running, String name, Request request, int arguments) {
    ScriptWatch watch = call.server().scriptWatch();
    lua.setMaxBytes(call.server().scriptFacts().maxBytes);
    watch.begin(running, name, request, interrupt);
    return lua.call(arguments, 1, DESCRIBE);
  }

  private void endWatch() {
    if (call.server().scriptWatch().end()) {
      call.transaction().disown("a script was stopped halfway through its writes");
    }
  }

  /// Returns how many arguments it has pushed after the function.
  private int pushCall(Program program, Request request, int keyCount) {
    int words = request.count() - FIRST_KEY;
    if (kind == Kind.FUNCTION || words > MAX_WORDS_ON_STACK) {
      stack.pushKept(program.function());
      pushList(request, FIRST_KEY, FIRST_KEY + keyCount, KEYS_NAME);
      pushList(request, FIRST_KEY + keyCount, request.count(), ARGV_NAME);
      return kind == Kind.FUNCTION ? 2 : 0;
    }
    stack.pushCopy(RUN_SCRIPT);
    stack.pushKept(program.function());
    stack.push(keyCount);
    for (int i = FIRST_KEY; i < request.count(); i++) {
      stack.push(request.address(i), request.length(i));
    }
    return 2 + words;
  }

  /// A script finds it under a global name, and a function on the stack.
  private void pushList(Request request, int from, int to, int name) {
    if (kind == Kind.SCRIPT) {
      stack.pushCopy(name);
    }
    stack.pushTable(to - from, 0);
    for (int i = from; i < to; i++) {
      stack.push(request.address(i), request.length(i));
      stack.setElement(-2, i - from + 1);
    }
    if (kind == Kind.SCRIPT) {
      stack.set(GLOBALS);
    }
  }

  private ErrorReply failureOf(Program program) {
    String text = lua.isInterrupted() ? KILLED : errorText();
    int line = 0;
    boolean isCounted = false;
    if (!lua.isInterrupted() && stack.type(BASE + 1) == LuaType.TABLE) {
      stack.pushElement(BASE + 1, 2);
      line = (int) stack.number(-1);
      stack.pushElement(BASE + 1, 3);
      isCounted = stack.isTrue(-1);
    }
    return new ErrorReply(
        "%s script: %s, on @%s:%d."
            .formatted(
                text,
                program.name(),
                chunkName(),
                line > 0 ? line : program.source().lineOfTailCall()),
        isCounted);
  }

  /// An error is as `describe` has left it, unless there was no memory or stack to run that.
  private String errorText() {
    if (stack.type(BASE + 1) != LuaType.TABLE) {
      return "ERR " + stack.text(BASE + 1, MAX_ERROR_BYTES);
    }
    stack.pushElement(BASE + 1, 1);
    return stack.text(-1, MAX_ERROR_BYTES);
  }

  /// The collector works only as Lua allocates, so it would leave a large script's garbage be.
  private void tidy() {
    stack.resize(BASE);
    long usedBytes = lua.usedBytes();
    if (usedBytes > MIN_COLLECTED_BYTES + 4 * bytesAfterCollection && !lua.isSpent()) {

      pushOfApi("collect");
      lua.call(0, 0, 0);
      stack.resize(BASE);
      usedBytes = lua.usedBytes();
      bytesAfterCollection = usedBytes;
    }
    reportedBytes.setRelease(usedBytes);
  }

  private void pushOfApi(String name) {
    stack.push(name);
    stack.get(API);
  }

  private String chunkName() {
    return kind == Kind.SCRIPT ? "user_script" : "user_function";
  }

  private int openBox(LuaStack caller) {
    var values = new TupleValues(stack);
    writer.setTupleValues(values);
    lua.pushModule(LuaRuntime.class, "box", new BoxFunctions(call, bridge, values).functions());
    return 2;
  }

  private static int sha1(LuaStack stack) {
    long bytes = stack.bytes(1);
    stack.push(Source.sha1(new Slice().wrap(bytes, bytes == 0 ? 0 : stack.lastLength())));
    return 1;
  }

  private static int log(LuaStack stack) {
    var line = new StringBuilder("Script:");
    for (int index = 2; index <= stack.size() && line.length() < MAX_LOG_BYTES; index++) {
      line.append(' ').append(stack.text(index, MAX_LOG_BYTES));
    }
    LOG.log(LOG_LEVELS.get((int) stack.number(1)), line.toString().replaceAll("\\p{Cc}", " "));
    return 0;
  }

  private static int version(LuaStack stack) {
    stack.push(ServerState.REDIS_VERSION);
    return 1;
  }
}
