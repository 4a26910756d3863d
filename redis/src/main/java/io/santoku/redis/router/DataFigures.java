package io.santoku.redis.router;

import io.santoku.engine.DatabaseSummary;
import io.santoku.engine.Store;
import io.santoku.engine.StoreCounter;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// Recent figures of the data in one store, or in several shards together.
///
/// @param counts by [StoreCounter]
public record DataFigures(
    long usedBytes, long peakBytes, List<DatabaseSummary> databases, List<Long> counts) {
  private static final int COUNTERS = StoreCounter.values().length;
  private static final int OTHER_FIGURES = 6;

  /// Of no shard at all.
  static final DataFigures NONE = decode(new byte[(OTHER_FIGURES + COUNTERS) * Long.BYTES]);

  public static DataFigures of(Store store) {
    return new DataFigures(
        store.usedBytes(),
        store.peakBytes(),
        IntStream.range(0, store.databaseCount()).mapToObj(store::summary).toList(),
        Arrays.stream(StoreCounter.values()).map(store.counters()::total).toList());
  }

  public long keys() {
    return databases.stream().mapToLong(DatabaseSummary::keys).sum();
  }

  public long count(StoreCounter counter) {
    return counts.get(counter.ordinal());
  }

  /// This and the next two are for shards, which have one database.
  DataFigures plus(DataFigures other) {
    return new DataFigures(
        usedBytes + other.usedBytes,
        peakBytes + other.peakBytes,
        List.of(sum(databases.getFirst(), other.databases.getFirst())),
        IntStream.range(0, COUNTERS).mapToObj(i -> counts.get(i) + other.counts.get(i)).toList());
  }

  byte[] encode() {
    DatabaseSummary only = databases.getFirst();
    ByteBuffer bytes = ByteBuffer.allocate((OTHER_FIGURES + COUNTERS) * Long.BYTES);
    bytes
        .putLong(usedBytes)
        .putLong(peakBytes)
        .putLong(only.keys())
        .putLong(only.keysWithDeadline());
    bytes.putLong(only.averageTimeToLiveMillis()).putLong(only.usedBytes());
    counts.forEach(bytes::putLong);
    return bytes.array();
  }

  static DataFigures decode(byte[] encoded) {
    ByteBuffer bytes = ByteBuffer.wrap(encoded);
    return new DataFigures(
        bytes.getLong(),
        bytes.getLong(),
        List.of(
            new DatabaseSummary(
                bytes.getLong(), bytes.getLong(), bytes.getLong(), bytes.getLong())),
        IntStream.range(0, COUNTERS).mapToObj(_ -> bytes.getLong()).toList());
  }

  private static DatabaseSummary sum(DatabaseSummary one, DatabaseSummary other) {
    long withDeadline = one.keysWithDeadline() + other.keysWithDeadline();
    double millisToLive =
        (double) one.keysWithDeadline() * one.averageTimeToLiveMillis()
            + (double) other.keysWithDeadline() * other.averageTimeToLiveMillis();
    return new DatabaseSummary(
        one.keys() + other.keys(),
        withDeadline,
        (long) (millisToLive / Math.max(withDeadline, 1)),
        one.usedBytes() + other.usedBytes());
  }
}
