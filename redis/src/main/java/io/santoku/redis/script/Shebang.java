package io.santoku.redis.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.text.Words;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A first line such as `#!lua flags=no-writes`.
final class Shebang {
  private static final int MAX_BYTES = 64 << 10;

  private Shebang() {}

  /// The bytes before the line's end: zero if there is no such line, and -1 if it does not end.
  static int length(long source, int length) {
    if (length < 2 || Memory.getByte(source) != '#' || Memory.getByte(source + 1) != '!') {
      return 0;
    }
    for (int i = 2; i < Math.min(length, MAX_BYTES); i++) {
      if (Memory.getByte(source + i) == '\n') {
        return i;
      }
    }
    return -1;
  }

  /// Null if its quotes do not match.
  static @Nullable List<String> words(long source, int lineLength) {
    List<byte[]> words = Words.split(new Slice().wrap(source, lineLength).toByteArray());
    return words == null ? null : words.stream().map(word -> new String(word, ISO_8859_1)).toList();
  }

  /// The flags of a script for `EVAL`, or null if it has no such line. It throws if that is wrong.
  static @Nullable Set<ScriptFlag> flagsOf(long source, int length) {
    int lineLength = length(source, length);
    if (lineLength == 0) {
      return null;
    } else if (lineLength < 0) {
      throw new ErrorReply("ERR Invalid script shebang");
    }
    List<String> words = words(source, lineLength);
    if (words == null) {
      throw new ErrorReply("ERR Invalid engine in script shebang");
    } else if (!words.getFirst().equals("#!lua")) {
      throw new ErrorReply("ERR Unexpected engine in script shebang: " + words.getFirst());
    }
    Set<ScriptFlag> flags = EnumSet.noneOf(ScriptFlag.class);
    for (String option : words.subList(1, words.size())) {
      if (!option.startsWith("flags=")) {
        throw new ErrorReply("ERR Unknown lua shebang option: " + option);
      }
      String labels = option.substring("flags=".length());
      for (String label : labels.isEmpty() ? new String[0] : labels.split(",", -1)) {
        ScriptFlag flag = ScriptFlag.labelled(label);
        if (flag == null) {
          throw new ErrorReply("ERR Unexpected flag in script shebang: " + label);
        }
        flags.add(flag);
      }
    }
    return flags;
  }
}
