package io.santoku.redis.sort;

import io.santoku.engine.Entry;
import io.santoku.engine.HashValue;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import org.jspecify.annotations.Nullable;

/// Reads what a pattern of `BY` or `GET` stands for, given an element.
///
/// | Pattern | For the element `7` |
/// |---|---|
/// | `#` | `7` |
/// | `age:*` | The string at `age:7` |
/// | `user:*->age` | The field `age` of the hash at `user:7` |
/// | One without a `*` | Nothing |
///
/// As in Redis, these marks count only before a pattern's first zero byte.
final class PatternReader implements AutoCloseable {
  private static final int KEPT_KEY_BYTES = 1024;
  private static final int ARROW_BYTES = 2;

  private final Call call;
  private final Entry entry;
  private final HashValue hash;
  private final GrowableBuffer key;
  private final Slice field = new Slice();

  PatternReader(Call call) {
    this.call = call;
    this.entry = call.newHandle();
    this.hash = new HashValue(call.transaction());
    this.key = new GrowableBuffer(call.server().network().allocator());
  }

  static boolean namesKeys(Slice pattern) {
    return starIn(pattern, CStrings.length(pattern)) >= 0;
  }

  /// Null if there is no such value, or the key holds another type. The view is good until the next
  /// read.
  @Nullable Slice read(Slice pattern, Slice element) {
    int end = CStrings.length(pattern);
    int star = starIn(pattern, end);
    if (star < 0) {
      return end == 1 && pattern.byteAt(0) == '#' ? element : null;
    }
    int arrow = arrowIn(pattern, star, end);
    find(pattern, star, arrow < 0 ? pattern.length() : arrow, element);
    if (arrow < 0) {
      return entry.holds(ValueType.STRING) ? entry.value() : null;
    }
    field.wrap(pattern.address() + arrow + ARROW_BYTES, pattern.length() - arrow - ARROW_BYTES);
    return entry.holds(ValueType.HASH) && hash.open(entry).find(field) ? hash.value() : null;
  }

  /// Frees what an unusually long key needed.
  void trim() {
    key.clear(KEPT_KEY_BYTES);
  }

  @Override
  public void close() {
    hash.close();
    key.close();
  }

  private void find(Slice pattern, int star, int keyEnd, Slice element) {
    key.truncate(0);
    key.append(pattern.address(), star);
    key.append(element.address(), element.length());
    key.append(pattern.address() + star + 1, keyEnd - star - 1);
    long keyHash = call.server().store().hash(key.address(), key.length());
    entry.find(call.client().database, key.address(), key.length(), keyHash).countRead();
    if (!call.client().noTouch) {
      entry.touch();
    }
  }

  private static int starIn(Slice pattern, int end) {
    for (int i = 0; i < end; i++) {
      if (pattern.byteAt(i) == '*') {
        return i;
      }
    }
    return -1;
  }

  /// The first `->` after the star, if a field follows it.
  private static int arrowIn(Slice pattern, int star, int end) {
    for (int i = star + 1; i + ARROW_BYTES < end; i++) {
      if (pattern.byteAt(i) == '-' && pattern.byteAt(i + 1) == '>') {
        return i;
      }
    }
    return -1;
  }
}
