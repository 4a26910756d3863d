package io.santoku.engine.stream;

/// How far a reader has come, in entries ever added. Deleted entries leave no trace but a count, so
/// this cannot always be told; it is unknown in just the cases where Redis says so.
public final class Progress {
  public static final long UNKNOWN = -1;

  private Progress() {}

  /// How many entries had been added up to an ID, or [#UNKNOWN].
  public static long entriesUpTo(StreamId id, StreamValue stream) {
    long added = stream.entriesAdded();
    if (added == 0) {
      return 0;
    }
    if (stream.lastId().isBefore(id)) {
      return UNKNOWN;
    }
    if (stream.length() == 0) {
      return added;
    }
    if (!id.isZero() && id.isBefore(stream.maxDeletedId())) {
      return UNKNOWN;
    }
    if (id.isSameAs(stream.lastId())) {
      return added;
    }
    if (hasGaps(stream) || stream.firstId().isBefore(id)) {
      return UNKNOWN;
    }
    return added - stream.length() + (id.isSameAs(stream.firstId()) ? 1 : 0);
  }

  /// What a count of entries read up to one ID becomes, as the next entry is read.
  static long afterReading(StreamId next, StreamId last, long entriesRead, StreamValue stream) {
    if (!last.isBefore(stream.firstId()) && staysRight(entriesRead, last, stream)) {
      return entriesRead + 1;
    }
    return stream.entriesAdded() == 0 ? entriesRead : entriesUpTo(next, stream);
  }

  /// Whether [#lag] can be told.
  static boolean hasLag(StreamId last, long entriesRead, StreamValue stream) {
    return isAllUnread(last, stream)
        || staysRight(entriesRead, last, stream)
        || entriesUpTo(last, stream) != UNKNOWN;
  }

  /// How many entries are yet to be read.
  static long lag(StreamId last, long entriesRead, StreamValue stream) {
    if (isAllUnread(last, stream)) {
      return stream.length();
    }
    return stream.entriesAdded()
        - (staysRight(entriesRead, last, stream) ? entriesRead : entriesUpTo(last, stream));
  }

  private static boolean isAllUnread(StreamId last, StreamValue stream) {
    return stream.length() == 0 || (last.isBefore(stream.firstId()) && !hasGaps(stream));
  }

  /// Whether a count is known, and no entry from there on has been deleted.
  private static boolean staysRight(long entriesRead, StreamId last, StreamValue stream) {
    return entriesRead != UNKNOWN
        && (stream.maxDeletedId().isZero() || stream.maxDeletedId().isBefore(last));
  }

  /// For a stream with entries: whether any after the first has been deleted.
  private static boolean hasGaps(StreamValue stream) {
    return !stream.maxDeletedId().isBefore(stream.firstId());
  }
}
