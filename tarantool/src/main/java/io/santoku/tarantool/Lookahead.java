package io.santoku.tarantool;

import io.santoku.engine.tuple.BoxException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/// The next requests of a pipeline, parsed early so that their tuples can be fetched from memory
/// together. `set-100` and `get-100` rest on this.
final class Lookahead {
  private static final int MAX_BYTES = 16 << 10;

  /// What the requests of a run will look for.
  interface Foresight {
    /// Its primary key or its tuple. Null if it is not of the run, or gives neither.
    byte @Nullable [] soughtBy(Request request);

    void expect(List<byte[]> sought);
  }

  private final RequestParser parser;
  private final Queue<Request> parsed = new ArrayDeque<>();
  private final List<byte[]> sought = new ArrayList<>();

  Lookahead(RequestParser parser) {
    this.parser = parser;
  }

  /// Parses up to `limit` requests, for as long as they belong to a run, which holds its locks.
  void read(long input, int length, int limit, Foresight run) {
    try {
      int end = Math.min(length, MAX_BYTES);
      for (int at = 0; parsed.size() < limit; ) {
        Request request = parser.parse(input + at, end - at, MAX_BYTES);
        byte[] key = request == null ? null : run.soughtBy(request);
        if (request == null || key == null) {
          break;
        }
        parsed.add(request);
        sought.add(key);
        at += request.bytes;
      }
    } catch (BoxException unreadable) {
      // It is met again in its turn.
    }
    if (sought.size() > 1) {
      run.expect(sought);
    }
    sought.clear();
  }

  @Nullable Request poll() {
    return parsed.poll();
  }

  void clear() {
    parsed.clear();
  }
}
