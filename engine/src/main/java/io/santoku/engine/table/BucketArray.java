package io.santoku.engine.table;

import io.santoku.engine.memory.BlockCache;
import io.santoku.engine.memory.Memory;
import java.util.Arrays;

/// A table's head buckets: an array that grows and shrinks by one, addressed by linear hashing.
///
/// It is kept in segments of [#SEGMENT_BUCKETS], so that growing copies nothing; only the first
/// segment starts small and doubles, which keeps a table of a few keys cheap. With `n` buckets, a
/// hash picks one by as many low bits as `n - 1` has, or one bit fewer if that bucket is yet to be
/// split off. The count and the segments' addresses are kept in a [Directory].
final class BucketArray {
  static final int SEGMENT_SHIFT = 6;
  static final int SEGMENT_BUCKETS = 1 << SEGMENT_SHIFT;

  private static final int SEGMENT_BYTES = SEGMENT_BUCKETS * Buckets.BYTES;

  private final Directory directory;
  private final int partition;

  BucketArray(Directory directory, int partition) {
    this.directory = directory;
    this.partition = partition;
  }

  int count() {
    return directory.bucketCounts[partition];
  }

  int segmentCount() {
    return Math.ceilDiv(count(), SEGMENT_BUCKETS);
  }

  /// One past the last bucket of a segment.
  int endOf(int segment) {
    return Math.min((segment + 1) << SEGMENT_SHIFT, count());
  }

  long bytes() {
    return count() > SEGMENT_BUCKETS
        ? (long) segmentCount() * SEGMENT_BYTES
        : firstSegmentBytes(count());
  }

  int indexOf(long hash) {
    return Directory.indexOf(hash, count());
  }

  /// The bits that the hashes of all keys in a bucket have in common.
  int maskOf(int index) {
    int mask = Directory.maskFor(count());
    return (index | Integer.highestOneBit(mask)) < count() ? mask : mask >>> 1;
  }

  /// The bucket that `index` is split from, and merges back into.
  static int parentOf(int index) {
    return index - Integer.highestOneBit(index);
  }

  long get(int index) {
    return directory.head(partition, index);
  }

  /// Appends an empty bucket. If that fails, nothing changes.
  void addLast(BlockCache blocks) {
    int count = count();
    if (count < SEGMENT_BUCKETS) {
      resizeFirstSegment(count + 1, blocks);
    } else if (count % SEGMENT_BUCKETS == 0) {
      allocateSegment(blocks);
    }
    Buckets.initialize(get(count));
    setCount(count + 1);
  }

  /// Appends a whole segment of empty buckets, to an array of whole segments.
  void addSegment(BlockCache blocks) {
    allocateSegment(blocks);
    Memory.zero(get(count()), SEGMENT_BYTES);
    setCount(count() + SEGMENT_BUCKETS);
  }

  /// Drops the last bucket, whatever it holds. If that fails, nothing changes.
  void removeLast(BlockCache blocks) {
    int last = count() - 1;
    if (last < SEGMENT_BUCKETS) {
      resizeFirstSegment(last, blocks);
    } else if (last % SEGMENT_BUCKETS == 0) {
      blocks.free(get(last), SEGMENT_BYTES);
    }
    setCount(last);
  }

  /// Drops the last segment, whatever it holds. It cannot fail.
  void removeLastSegment(BlockCache blocks) {
    int segment = segmentCount() - 1;
    blocks.free(segments()[segment], segmentBytes(segment));
    setCount(segment << SEGMENT_SHIFT);
  }

  void relocate(int segment, BlockCache blocks) {
    segments()[segment] = blocks.allocator().relocate(segments()[segment], segmentBytes(segment));
  }

  private long[] segments() {
    return directory.segments[partition];
  }

  private long[] segmentsWithRoomFor(int segment) {
    if (segment == segments().length) {
      directory.segments[partition] = Arrays.copyOf(segments(), Math.max(2 * segment, 1));
    }
    return segments();
  }

  private void allocateSegment(BlockCache blocks) {
    int segment = segmentCount();
    segmentsWithRoomFor(segment)[segment] = blocks.allocate(SEGMENT_BYTES);
  }

  private void resizeFirstSegment(int newCount, BlockCache blocks) {
    int oldBytes = firstSegmentBytes(count());
    int newBytes = firstSegmentBytes(newCount);
    if (newBytes == oldBytes) {
      return;
    }
    long[] segments = segmentsWithRoomFor(0);
    long resized = newBytes == 0 ? 0 : blocks.allocate(newBytes);
    if (oldBytes > 0) {
      Memory.copy(segments[0], resized, Math.min(oldBytes, newBytes));
      blocks.free(segments[0], oldBytes);
    }
    segments[0] = resized;
  }

  private int segmentBytes(int segment) {
    return segment == 0 ? firstSegmentBytes(Math.min(count(), SEGMENT_BUCKETS)) : SEGMENT_BYTES;
  }

  private void setCount(int count) {
    directory.bucketCounts[partition] = count;
  }

  private static int firstSegmentBytes(int count) {
    return count == 0 ? 0 : (Directory.maskFor(count) + 1) * Buckets.BYTES;
  }
}
