package io.santoku.redis.sort;

import io.santoku.engine.memory.Slice;

/// Redis reads the patterns of `SORT`, and collates its texts, as strings of C.
final class CStrings {
  private CStrings() {}

  /// How many bytes come before the first zero.
  static int length(Slice text) {
    int length = 0;
    while (length < text.length() && text.byteAt(length) != 0) {
      length++;
    }
    return length;
  }
}
