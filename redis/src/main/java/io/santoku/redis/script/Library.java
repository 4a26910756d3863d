package io.santoku.redis.script;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.Slice;
import io.santoku.lua.LuaStack;
import io.santoku.redis.protocol.ErrorReply;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// A library that has been loaded into an interpreter.
record Library(String name, Source source, List<Member> functions) {
  record Member(Program program, @Nullable String description) {
    /// What it is looked up by.
    String key() {
      return program.name().toLowerCase(Locale.ROOT);
    }

    /// Its name is kept as it was given, and twice as a key.
    long heapBytes() {
      return OBJECT_BYTES
          + 3L * program.name().length()
          + (description == null ? 0 : description.length());
    }
  }

  private static final Pattern NAME = Pattern.compile("\\w+");
  private static final int MAX_TEXT_BYTES = 64 << 10;

  /// About what a library or function takes on the heap beyond its texts.
  private static final int OBJECT_BYTES = 300;

  private static final String BAD_NAME =
      "ERR Library names can only contain letters, numbers, or underscores(_) and must be at least one character long";
  private static final String REGISTERING = "ERR Error registering functions: ";

  /// The name on a library's first line. It throws if that line is wrong.
  static String nameOf(Slice code) {
    int lineLength = Shebang.length(code.address(), code.length());
    if (lineLength == 0) {
      throw new ErrorReply("ERR Missing library metadata");
    }
    List<String> words = lineLength < 0 ? null : Shebang.words(code.address(), lineLength);
    if (words == null) {
      throw new ErrorReply("ERR Invalid library metadata");
    }
    String name = null;
    for (String word : words.subList(1, words.size())) {
      if (!word.toLowerCase(Locale.ROOT).startsWith("name=")) {
        throw new ErrorReply("ERR Invalid metadata value given: " + word);
      } else if (name != null) {
        throw new ErrorReply("ERR Invalid metadata value, name argument was given multiple times");
      }
      name = word.substring("name=".length());
    }
    if (name == null) {
      throw new ErrorReply("ERR Library name was not given");
    } else if (!NAME.matcher(name).matches()) {
      throw new ErrorReply(BAD_NAME);
    } else if (!words.getFirst().equalsIgnoreCase("#!lua")) {
      throw new ErrorReply("ERR Engine '" + words.getFirst().substring(2) + "' not found");
    }
    return name;
  }

  /// Runs a library's code. The caller [releases][#release] the result.
  static Library load(Slice code, LuaRuntime runtime, Allocator allocator, long maxHeapBytes) {
    var library = new Library(nameOf(code), new Source(allocator, code), new ArrayList<>());
    try {
      runtime.load(
          runtime.compile(library.source, "ERR Error compiling function: "),
          () -> library.readFunctions(runtime.stack(), maxHeapBytes));
      if (library.functions.isEmpty()) {
        throw new ErrorReply("ERR No functions registered");
      }
      return library;
    } catch (RuntimeException failure) {
      library.release(runtime);
      throw failure;
    }
  }

  long heapBytes() {
    return OBJECT_BYTES + name.length() + functions.stream().mapToLong(Member::heapBytes).sum();
  }

  void release(LuaRuntime runtime) {
    functions.forEach(member -> runtime.stack().forget(member.program.function()));
    source.close();
  }

  private void readFunctions(LuaStack stack, long maxHeapBytes) {
    long bytes = heapBytes();
    int list = stack.size();
    var keys = new HashSet<String>();
    for (int position = 1; hasElement(stack, list, position); position++) {
      int fields = stack.size();
      stack.pushElement(fields, 1);
      String functionName = stack.text(-1, MAX_TEXT_BYTES);
      String description = hasElement(stack, fields, 2) ? stack.text(-1, MAX_TEXT_BYTES) : null;
      stack.pushElement(fields, 3);
      Set<ScriptFlag> flags = readFlags(stack);
      stack.pushElement(fields, 4);
      functions.add(
          new Member(new Program(functionName, source, flags, stack.keep()), description));
      stack.resize(list);
      bytes += functions.getLast().heapBytes();
      if (bytes > maxHeapBytes) {
        throw new ErrorReply(
            "OOM the names and descriptions of functions have reached 'lua-memory-limit', or a quarter of the Java heap");
      } else if (!NAME.matcher(functionName).matches()) {
        throw new ErrorReply(REGISTERING + BAD_NAME);
      } else if (!keys.add(functions.getLast().key())) {
        throw new ErrorReply(REGISTERING + "ERR Function already exists in the library");
      }
    }
  }

  private static Set<ScriptFlag> readFlags(LuaStack stack) {
    int list = stack.size();
    Set<ScriptFlag> flags = EnumSet.noneOf(ScriptFlag.class);
    for (int position = 1; hasElement(stack, list, position); position++) {
      ScriptFlag flag =
          ScriptFlag.labelled(stack.text(-1, MAX_TEXT_BYTES).toLowerCase(Locale.ROOT));
      if (flag == null) {
        throw new ErrorReply(REGISTERING + "ERR unknown flag given");
      }
      flags.add(flag);
      stack.pop(1);
    }
    return flags;
  }

  /// Pushes it either way.
  private static boolean hasElement(LuaStack stack, int table, int position) {
    stack.pushElement(table, position);
    return stack.isTrue(-1);
  }
}
