package io.santoku.tarantool.box;

import io.santoku.engine.tuple.ErrorCode;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Java objects that Lua knows by number. No number is used twice, and none is zero.
final class Handles<T> {
  private static final int MAX_OPEN = 1 << 16;

  private final String plural;
  private final Map<Long, T> open = new HashMap<>();
  private long last;

  Handles(String plural) {
    this.plural = plural;
  }

  long add(T value) {
    if (open.size() == MAX_OPEN) {
      throw ErrorCode.UNSUPPORTED.with(
          "Santoku", "more than " + MAX_OPEN + " " + plural + " at once");
    }
    open.put(++last, value);
    return last;
  }

  @Nullable T find(long handle) {
    return open.get(handle);
  }

  @Nullable T remove(long handle) {
    return open.remove(handle);
  }
}
