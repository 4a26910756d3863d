package io.santoku.tarantool;

import io.santoku.engine.space.Space;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.BoxException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// The next requests of a pipeline, parsed early so that their tuples can be fetched from memory
/// together. `set-100` and `get-100` rest on this.
final class Lookahead {
  private static final int MAX_BYTES = 16 << 10;

  private final RequestParser parser;
  private final Queue<Request> parsed = new ArrayDeque<>();
  private final List<byte[]> sought = new ArrayList<>();

  Lookahead(RequestParser parser) {
    this.parser = parser;
  }

  /// Parses up to `limit` requests, for as long as they are `wanted`. The space must be locked.
  void read(
      long input, int length, int limit, Predicate<Request> wanted, Spaces spaces, Space space) {
    boolean areTuples = false;
    try {
      int end = Math.min(length, MAX_BYTES);
      for (int at = 0; parsed.size() < limit; ) {
        Request request = parser.parse(input + at, end - at, MAX_BYTES);
        if (request == null || request.indexId != 0 || !wanted.test(request)) {
          break;
        }
        areTuples =
            request.type == RequestType.INSERT
                || request.type == RequestType.REPLACE
                || request.type == RequestType.UPSERT;
        parsed.add(request);
        sought.add(areTuples ? request.tuple : request.key);
        at += request.bytes;
      }
    } catch (BoxException unreadable) {
      // It is met again in its turn.
    }
    if (sought.size() > 1) {
      spaces.expect(space, sought, areTuples);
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
