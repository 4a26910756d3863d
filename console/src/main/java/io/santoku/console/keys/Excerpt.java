package io.santoku.console.keys;

import io.santoku.console.api.Bytes;
import io.santoku.redis.client.Answer;
import java.util.Arrays;

/// A string or an item of a collection, or its beginning if it is long.
///
/// @param lengthBytes of the whole
record Excerpt(Bytes content, long lengthBytes, boolean isCut) {
  private static final int MAX_ITEM_BYTES = 16 << 10;
  private static final int MAX_CONTINUATION_BYTES = 3;

  static Excerpt ofItem(Answer item) {
    return ofItem(Bytes.of(item));
  }

  static Excerpt ofItem(Bytes item) {
    return of(item.content(), item.content().length, MAX_ITEM_BYTES);
  }

  /// Of an item that was too long to fetch.
  static Excerpt unread(long lengthBytes) {
    return new Excerpt(new Bytes(new byte[0]), lengthBytes, true);
  }

  /// @param start all of it, or more than `maxBytes`
  static Excerpt of(byte[] start, long lengthBytes, int maxBytes) {
    if (start.length <= maxBytes) {
      return new Excerpt(new Bytes(start), start.length, false);
    }
    // Text that was cut inside a character would be taken for binary.
    int end = maxBytes;
    while (end > maxBytes - MAX_CONTINUATION_BYTES && (start[end] & 0xc0) == 0x80) {
      end--;
    }
    return new Excerpt(new Bytes(Arrays.copyOf(start, end)), lengthBytes, true);
  }
}
