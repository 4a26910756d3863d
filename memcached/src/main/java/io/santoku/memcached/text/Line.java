package io.santoku.memcached.text;

import io.santoku.engine.memory.Memory;
import io.santoku.memcached.request.Failure;
import io.santoku.memcached.request.Rejection;
import io.santoku.memcached.request.Request;

/// The words of a command line, found in place. Spaces part them, and LF or CRLF ends the line.
final class Line {
  /// Further words are only counted.
  static final int MAX_WORDS = 19;

  static final long UNFINISHED = 0;

  private static final long EACH_BYTE = 0x0101_0101_0101_0101L;

  private final long[] starts = new long[MAX_WORDS];
  private final int[] lengths = new int[MAX_WORDS];
  private int count;
  private int longest;

  /// Returns the address after the line, or [#UNFINISHED] with the whole words before `limit`.
  long read(long start, long limit) {
    count = 0;
    longest = 0;
    long word = start;
    // In even steps, so that no read waits for what the one before has found.
    for (long at = start; limit - at > 0; at += Long.BYTES) {
      for (long marks = possibleEnds(at, limit); marks != 0; marks &= marks - 1) {
        long end = at + firstOf(marks);
        if (endsWord(end, limit)) {
          if (end != word) {
            add(word, (int) (end - word));
          }
          if (Memory.getByte(end) != ' ') {
            return afterLineEnd(end);
          }
          word = end + 1;
        }
      }
    }
    return UNFINISHED;
  }

  int count() {
    return count;
  }

  int longestWord() {
    return longest;
  }

  long start(int index) {
    return starts[index];
  }

  int length(int index) {
    return lengths[index];
  }

  long end(int index) {
    return starts[index] + lengths[index];
  }

  boolean is(int index, String word) {
    return lengths[index] == word.length() && startsWith(index, word);
  }

  boolean startsWith(int index, String prefix) {
    if (lengths[index] < prefix.length()) {
      return false;
    }
    for (int i = 0; i < prefix.length(); i++) {
      if (Memory.getByte(starts[index] + i) != prefix.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /// Points the request at its key, or throws a [Rejection].
  void readKey(int index, Request request) {
    if (lengths[index] > Request.MAX_KEY_BYTES) {
      throw new Rejection(Failure.MALFORMED);
    }
    request.key.wrap(starts[index], lengths[index]);
  }

  /// The first space or line end, or `limit` if there is none.
  static long endOfWord(long start, long limit) {
    for (long at = start; limit - at > 0; at += Long.BYTES) {
      for (long marks = possibleEnds(at, limit); marks != 0; marks &= marks - 1) {
        if (endsWord(at + firstOf(marks), limit)) {
          return at + firstOf(marks);
        }
      }
    }
    return limit;
  }

  static long afterLineEnd(long lineEnd) {
    return lineEnd + (Memory.getByte(lineEnd) == '\r' ? 2 : 1);
  }

  /// Of the next eight bytes before `limit`, sets the top bit of each that is a space or a control
  /// character, and perhaps of a few others.
  private static long possibleEnds(long at, long limit) {
    long bytes =
        limit - at >= Long.BYTES
            ? Memory.getLong(at)
            : Memory.getWord(at, (int) (limit - at)) | -1L << (Byte.SIZE * (limit - at));
    return (bytes - EACH_BYTE * '!') & ~bytes & (EACH_BYTE << 7);
  }

  private static int firstOf(long marks) {
    return Long.numberOfTrailingZeros(marks) >>> 3;
  }

  private static boolean endsWord(long at, long limit) {
    byte found = Memory.getByte(at);
    return found == ' '
        || found == '\n'
        || (found == '\r' && at + 1 < limit && Memory.getByte(at + 1) == '\n');
  }

  private void add(long start, int length) {
    if (count < MAX_WORDS) {
      starts[count] = start;
      lengths[count] = length;
    }
    count++;
    longest = Math.max(longest, length);
  }
}
