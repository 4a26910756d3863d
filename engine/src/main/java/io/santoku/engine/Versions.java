package io.santoku.engine;

import io.santoku.engine.lock.PartitionLocks;
import java.security.SecureRandom;

/// Issues the versions of a store's strings, which Memcached calls CAS tokens. None is issued twice,
/// and those of one key only ever rise.
///
///     | zero: u2 | count: u54 | partition: u8 |
///
/// Each partition counts for itself, under its lock. The counts start from the real time and run
/// slower than it, so a later process cannot meet an earlier one's, even if neither kept any file.
/// The members of a replica set run at the same time, so theirs start at random, and far apart.
final class Versions {
  private static final int COUNTS_PER_MILLISECOND_SHIFT = 12;
  private static final long RANDOM_STARTS = 1L << 53;

  private final long[] counts = new long[PartitionLocks.PARTITIONS];
  private long retiredCount;

  Versions(boolean hasPeers) {
    this.retiredCount =
        hasPeers
            ? new SecureRandom().nextLong(RANDOM_STARTS)
            : System.currentTimeMillis() << COUNTS_PER_MILLISECOND_SHIFT;
  }

  long next(int partition) {
    counts[partition] = Math.max(counts[partition], retiredCount) + 1;
    return counts[partition] << PartitionLocks.PARTITION_BITS | partition;
  }

  boolean isCurrent(long version) {
    return version >>> PartitionLocks.PARTITION_BITS > retiredCount;
  }

  /// For when keys change their values without being written to. Under every key's lock.
  void retireAll() {
    for (long count : counts) {
      retiredCount = Math.max(retiredCount, count);
    }
  }
}
