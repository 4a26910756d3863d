package io.santoku.redis.data;

import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.Slice;
import io.santoku.network.text.Glob;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The options of `SCAN`, and of its kin for the items of one key.
public record ScanOptions(Glob pattern, long count, Set<ValueType> types, boolean omitsValues) {
  private static final int DEFAULT_COUNT = 10;
  private static final int MAX_CURSOR_BYTES = 128;

  public static long cursorAt(Request arguments, int index) {
    try {
      return Long.parseUnsignedLong(arguments.excerpt(index, MAX_CURSOR_BYTES).stripLeading());
    } catch (NumberFormatException malformed) {
      throw new ErrorReply("ERR invalid cursor");
    }
  }

  /// `scanned` is the type of the key whose items are scanned, or null for a database's keys.
  public static ScanOptions parse(Request arguments, int first, @Nullable ValueType scanned) {
    Glob pattern = Glob.of(new byte[] {'*'});
    long count = DEFAULT_COUNT;
    Set<ValueType> types = EnumSet.allOf(ValueType.class);
    boolean omitsValues = false;
    for (int i = first; i < arguments.count(); i++) {
      if (arguments.isFollowed(i, "match")) {
        pattern = Glob.of(arguments.bytes(++i));
      } else if (arguments.isFollowed(i, "count")) {
        count = arguments.integer(++i);
        if (count < 1) {
          throw ErrorReply.syntax();
        }
      } else if (arguments.isFollowed(i, "type") && scanned == null) {
        types = typesNamed(arguments, ++i);
      } else if (arguments.is(i, "novalues")) {
        if (scanned != ValueType.HASH) {
          throw new ErrorReply("ERR NOVALUES option can only be used in HSCAN");
        }
        omitsValues = true;
      } else {
        throw ErrorReply.syntax();
      }
    }
    return new ScanOptions(pattern, count, types, omitsValues);
  }

  public boolean matches(Slice name) {
    return pattern.matchesEverything() || pattern.matches(name);
  }

  private static Set<ValueType> typesNamed(Request arguments, int index) {
    Set<ValueType> types = EnumSet.allOf(ValueType.class);
    types.removeIf(type -> !arguments.is(index, type.label()));
    return types;
  }
}
