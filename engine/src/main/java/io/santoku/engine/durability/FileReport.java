package io.santoku.engine.durability;

import io.santoku.engine.disk.DataFile;
import java.util.List;

/// What an [Inspection] found in one file.
///
/// @param records a snapshot's keys, or a log's transactions
/// @param spaces how many spaces a snapshot has tuples of, apart from the system's
/// @param firstMillis of a snapshot, its moment; zero if the file tells no time
/// @param flushCount how many transactions emptied a database
/// @param lastFlushes the latest few of those, oldest first
/// @param databasesNeeded the least `databases` setting that can load it
public record FileReport(
    DataFile file,
    long bytes,
    long records,
    long spaces,
    long firstMillis,
    long lastMillis,
    long flushCount,
    List<Flush> lastFlushes,
    int databasesNeeded,
    List<String> notices,
    List<String> damage) {

  /// A transaction that emptied these databases.
  public record Flush(long timeMillis, List<Integer> databases) {}
}
