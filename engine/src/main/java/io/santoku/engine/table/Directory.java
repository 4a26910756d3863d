package io.santoku.engine.table;

import static io.santoku.engine.table.BucketArray.SEGMENT_BUCKETS;
import static io.santoku.engine.table.BucketArray.SEGMENT_SHIFT;

import io.santoku.engine.memory.Allocator;
import java.util.Arrays;

/// Where the head buckets of a database's tables are, by partition.
///
/// A lookup needs nothing else of its table. Two dense arrays stay in the CPU's cache, where
/// hundreds of tables' own objects do not: going through those was a twelfth of `get-100`.
///
/// An element belongs to that partition's [BucketArray], and is guarded by its lock.
public final class Directory {
  private static final long[] NO_SEGMENTS = {};

  final Buckets buckets;
  final int[] bucketCounts;
  final long[][] segments;

  public Directory(Allocator allocator, int partitions) {
    this.buckets = new Buckets(allocator);
    this.bucketCounts = new int[partitions];
    this.segments = new long[partitions][];
    Arrays.fill(segments, NO_SEGMENTS);
  }

  /// The record with this key, or zero.
  public long find(int partition, long hash, long key, int keyLength) {
    int count = bucketCounts[partition];
    return count == 0
        ? 0
        : buckets.find(head(partition, indexOf(hash, count)), Buckets.tagOf(hash), key, keyLength);
  }

  /// For prefetching without the lock: the result may be any address at all.
  long peekHead(int partition, long hash) {
    long[] current = segments[partition];
    int index = indexOf(hash, bucketCounts[partition]);
    int segment = index >>> SEGMENT_SHIFT;
    return segment < current.length ? current[segment] + offsetOf(index) : 0;
  }

  long head(int partition, int index) {
    return segments[partition][index >>> SEGMENT_SHIFT] + offsetOf(index);
  }

  /// Which of so many buckets a hash picks.
  static int indexOf(long hash, int count) {
    int mask = maskFor(count);
    int index = (int) hash & mask;
    // Without a branch, which would be mispredicted up to half the time.
    int notYetSplit = (count - 1 - index) >> 31;
    return index & (mask >>> (notYetSplit & 1));
  }

  /// As many low bits as `count - 1` has.
  static int maskFor(int count) {
    return (int) (0xFFFF_FFFFL >>> Integer.numberOfLeadingZeros(count - 1));
  }

  private static long offsetOf(int index) {
    return (long) (index & (SEGMENT_BUCKETS - 1)) * Buckets.BYTES;
  }
}
