package io.santoku.engine;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.lock.PartitionLocks;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.table.Records;

/// A reusable view of a string as Memcached sees it: with flags, a version and a history.
///
/// Only the flags and staleness are data, logged and saved with the value. The rest is forgotten
/// when the value changes, by whatever means, and at a restart. A version is issued when it is
/// first asked for, so a string that nobody compares and swaps spends no memory on one.
public final class CacheItem {
  /// Above any version.
  private static final long CLAIMED = Long.MIN_VALUE;

  private final Versions versions;
  private final Entry entry;

  /// A view of whichever key `entry` is on. It must be a string, except to be [set][#set].
  public CacheItem(Transaction transaction, Entry entry) {
    this.versions = transaction.store().versions;
    this.entry = entry;
  }

  /// The client's 32 bits.
  public int flags() {
    return (int) entry.flags();
  }

  /// Whether a client has said that the value is out of date, but may still be served.
  public boolean isStale() {
    return (entry.flags() & Records.STALE_FLAG) != 0;
  }

  /// As [Entry#setString].
  public void set(Slice bytes, int flags, boolean isStale, long deadline, Cause cause) {
    entry.setString(
        bytes, Integer.toUnsignedLong(flags) | (isStale ? Records.STALE_FLAG : 0), deadline, cause);
  }

  /// A positive number that the key has had with no other value. Issuing it may need memory, and
  /// may move the value.
  public long version() {
    if (!hasVersion()) {
      entry.setVersion(versions.next(PartitionLocks.partitionOf(entry.hash())));
    }
    return Records.version(record()) & ~CLAIMED;
  }

  /// Whether this is its version. That issues none: if it has none, no client can know it.
  public boolean hasVersion(long version) {
    return hasVersion() && version() == version;
  }

  /// Whether some client has been told to fetch a fresh value, so that no other need.
  public boolean isClaimed() {
    return hasVersion() && (Records.version(record()) & CLAIMED) != 0;
  }

  /// It may move the value, as [#version] may.
  public void claim() {
    entry.setVersion(version() | CLAIMED);
  }

  public boolean wasFetched() {
    return Records.wasFetched(record());
  }

  public void markFetched() {
    Records.markFetched(record());
  }

  private boolean hasVersion() {
    return versions.isCurrent(Records.version(record()) & ~CLAIMED);
  }

  private long record() {
    if (!entry.holds(ValueType.STRING)) {
      throw new IllegalStateException("the key is not a string");
    }
    return entry.record();
  }
}
