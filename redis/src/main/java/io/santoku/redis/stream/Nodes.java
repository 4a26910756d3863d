package io.santoku.redis.stream;

import io.santoku.engine.stream.EntryCursor;
import io.santoku.engine.stream.StreamValue;

/// The nodes in which Redis would keep a stream, as far as clients see them: an approximate trim
/// removes whole nodes, and `XINFO` counts them.
///
/// There are none here. So they are taken to be all alike, and counted from the first entry ever
/// added, which agrees with Redis for a stream of short entries that is only added to and trimmed.
final class Nodes {
  private static final int NODE_BYTES = 4096;

  private Nodes() {}

  /// For a stream with entries.
  static long entriesPerNode(Streams streams) {
    EntryCursor entries = streams.stream.entries();
    entries.seek(0);
    long fitting = Math.max(NODE_BYTES / entries.storedBytes(), 1);
    long limit = streams.call.server().store().encodings().streamTrimStep();
    return limit == 0 ? fitting : Math.min(limit, fitting);
  }

  static long count(Streams streams) {
    StreamValue stream = streams.stream;
    if (stream.length() == 0) {
      return 0;
    }
    long size = entriesPerNode(streams);
    return Math.ceilDiv(goneFromFirst(stream, size) + stream.length(), size);
  }

  /// The most of the oldest entries, up to `maxCount`, that make whole nodes of this size.
  static long wholeWithin(long maxCount, long size, StreamValue stream) {
    return maxCount >= stream.length()
        ? stream.length()
        : Math.max(maxCount - (goneFromFirst(stream, size) + maxCount) % size, 0);
  }

  private static long goneFromFirst(StreamValue stream, long size) {
    return Long.remainderUnsigned(stream.entriesAdded() - stream.length(), size);
  }
}
