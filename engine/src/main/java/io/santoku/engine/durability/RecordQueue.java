package io.santoku.engine.durability;

import io.santoku.engine.disk.Frames;
import io.santoku.engine.effect.Varints;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.Memory;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/// Records that any thread appends and one thread writes out, gathered in [Block]s. A record is
///
///     | length: varint | timeMillis: varint | userLength: varint | user | effects |
///
/// Appending never waits, as it happens under partition locks: it takes the monitor only to start a
/// block. The queue is bounded by those who append: they hold back new writes while it [is
/// backlogged][#isBacklogged].
final class RecordQueue implements AutoCloseable {
  private static final int BLOCK_BYTES = (256 << 10) - Frames.HEADER_BYTES;
  private static final int MAX_SPARE_BLOCKS = 8;
  private static final int DEFAULT_USER = 0;

  private final Allocator allocator;
  private final long backlogBytes;
  private final Runnable blockFilled;
  private final Deque<Block> sealed = new ArrayDeque<>();
  private final Deque<Block> spares = new ArrayDeque<>();
  private volatile @Nullable Block filling;

  /// Of the last block that was sealed.
  private long endPosition;

  private long bytesInUse;
  private volatile boolean backlogged;

  RecordQueue(Allocator allocator, long startPosition, long backlogBytes, Runnable blockFilled) {
    this.allocator = allocator;
    this.endPosition = startPosition;
    this.backlogBytes = backlogBytes;
    this.blockFilled = blockFilled;
  }

  /// Returns the position after the record. If memory is exhausted, nothing changes.
  long append(long timeMillis, long effects, int length) {
    long recordLength = Varints.size(timeMillis) + 1L + length;
    int bytes = Math.toIntExact(Varints.size(recordLength) + recordLength);
    if (bytes > BLOCK_BYTES) {
      return appendLarge(timeMillis, effects, length, bytes);
    }
    for (Block block = filling; ; block = openBlock()) {
      int offset = block == null ? Block.FULL : block.claim(bytes);
      if (block != null && offset != Block.FULL) {
        long end = block.position + offset + bytes;
        try {
          encode(block.address + offset, timeMillis, effects, length);
        } catch (RuntimeException | Error failure) {
          block.hasGap = true;
          throw failure;
        } finally {
          block.filled(bytes);
        }
        return end;
      }
    }
  }

  /// Leaves a gap, for a record that is lost, and returns the position after it.
  synchronized long skip() {
    seal();
    return ++endPosition;
  }

  synchronized long endPosition() {
    Block block = filling;
    return block == null ? endPosition : block.endPosition();
  }

  /// Ends the current block, and returns the position at which the next one starts.
  synchronized long cut() {
    seal();
    return endPosition;
  }

  boolean isBacklogged() {
    return backlogged;
  }

  /// Moves everything appended so far to the writer, who then [recycles][#recycle] each block.
  synchronized void drainTo(Queue<Block> writer) {
    seal();
    drainFullBlocksTo(writer);
  }

  synchronized void drainFullBlocksTo(Queue<Block> writer) {
    while (!sealed.isEmpty()) {
      sealed.getFirst().awaitFilling();
      writer.add(sealed.removeFirst());
    }
  }

  synchronized void recycle(Block block) {
    count(-block.capacity);
    if (block.capacity == BLOCK_BYTES && spares.size() < MAX_SPARE_BLOCKS) {
      spares.addLast(block);
    } else {
      free(block);
    }
  }

  @Override
  public synchronized void close() {
    seal();
    sealed.forEach(Block::awaitFilling);
    sealed.forEach(this::free);
    spares.forEach(this::free);
    sealed.clear();
    spares.clear();
  }

  private long appendLarge(long timeMillis, long effects, int length, int bytes) {
    // Copied before the monitor is taken, which others would wait for.
    Block block = allocate(bytes);
    encode(block.address + block.claim(bytes), timeMillis, effects, length);
    block.filled(bytes);
    block.close();
    synchronized (this) {
      seal();
      block.position = endPosition;
      endPosition = block.endPosition();
      sealed.addLast(block);
      count(block.capacity);
      blockFilled.run();
      return endPosition;
    }
  }

  private static void encode(long address, long timeMillis, long effects, int length) {
    long at = Varints.put(address, Varints.size(timeMillis) + 1L + length);
    Memory.copy(effects, Varints.put(Varints.put(at, timeMillis), DEFAULT_USER), length);
  }

  /// Starts one, unless another thread just has.
  private synchronized Block openBlock() {
    Block last = filling;
    if (last != null && last.isOpen()) {
      return last;
    }
    Block block = spares.isEmpty() ? allocate(BLOCK_BYTES) : spares.removeLast();
    if (last != null) {
      seal();
      blockFilled.run();
    }
    block.reopen(endPosition);
    count(block.capacity);
    filling = block;
    return block;
  }

  private void seal() {
    Block block = filling;
    if (block != null) {
      block.close();
      endPosition = block.endPosition();
      sealed.addLast(block);
      filling = null;
    }
  }

  private void count(long bytes) {
    bytesInUse += bytes;
    if (backlogged != (bytesInUse > backlogBytes)) {
      backlogged = bytesInUse > backlogBytes;
    }
  }

  private Block allocate(int capacity) {
    return new Block(
        allocator.allocate(Frames.HEADER_BYTES + capacity) + Frames.HEADER_BYTES, capacity);
  }

  private void free(Block block) {
    allocator.free(block.address - Frames.HEADER_BYTES, Frames.HEADER_BYTES + block.capacity);
  }
}
