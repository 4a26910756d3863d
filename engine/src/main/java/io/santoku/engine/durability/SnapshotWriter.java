package io.santoku.engine.durability;

import io.santoku.engine.Capture;
import io.santoku.engine.Courtesy;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.FileHeader;
import io.santoku.engine.disk.FrameKind;
import io.santoku.engine.disk.FrameWriter;
import io.santoku.engine.disk.Frames;
import io.santoku.engine.effect.EffectBuffer;
import io.santoku.engine.effect.Varints;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;

/// Writes one snapshot, on the calling thread, while writes go on.
///
/// It takes turns between scanning the store and writing out what has gathered, which includes the
/// old values that writers send it. If they get ahead of the disk, they are held back.
final class SnapshotWriter implements Capture.Sink, AutoCloseable {
  private static final long BACKLOG_BYTES = 8 << 20;

  /// One sync of a whole snapshot would keep the log from the disk, and can stall the machine.
  private static final long SYNC_BYTES = 8 << 20;

  private final Allocator allocator;
  private final RecordQueue queue;
  private final Queue<Block> unwritten = new ArrayDeque<>();
  private final Courtesy courtesy = new Courtesy();
  private long syncedBytes;
  private volatile boolean abandoned;

  SnapshotWriter(Allocator allocator) {
    this.allocator = allocator;
    this.queue = new RecordQueue(allocator, 0, BACKLOG_BYTES, () -> {});
  }

  @Override
  public void write(EffectBuffer effects) {
    if (!abandoned) {
      queue.append(0, effects.address(), effects.length());
    }
  }

  @Override
  public boolean isBacklogged() {
    return queue.isBacklogged() && !abandoned;
  }

  /// Runs the capture to its end, even if the file fails, and syncs the file. Returns its size.
  long run(Capture capture, Disk.File file, FileHeader header) throws IOException {
    FrameWriter frames;
    try (capture) {
      try {
        frames = new FrameWriter(file, header);
        writeFrame(frames, FrameKind.KEY_COUNTS, capture.keyCounts(), 0);
        while (capture.step()) {
          queue.drainFullBlocksTo(unwritten);
          writeBlocks(frames);
          courtesy.offerCore();
        }
      } catch (IOException | RuntimeException failure) {
        abandoned = true;
        throw failure;
      }
    }
    queue.drainTo(unwritten);
    writeBlocks(frames);
    writeFrame(frames, FrameKind.END, new long[0], queue.endPosition());
    frames.sync();
    return frames.size();
  }

  @Override
  public void close() {
    unwritten.forEach(queue::recycle);
    queue.close();
  }

  private void writeBlocks(FrameWriter frames) throws IOException {
    for (Block block; (block = unwritten.peek()) != null; queue.recycle(unwritten.remove())) {
      block.writeTo(frames, 0);
    }
    if (frames.size() - syncedBytes >= SYNC_BYTES) {
      frames.sync();
      syncedBytes = frames.size();
    }
  }

  private void writeFrame(FrameWriter frames, FrameKind kind, long[] numbers, long position)
      throws IOException {
    try (var frame = new GrowableBuffer(allocator)) {
      long payload =
          frame.extend(Frames.HEADER_BYTES + numbers.length * Varints.MAX_BYTES)
              + Frames.HEADER_BYTES;
      long end = payload;
      for (long number : numbers) {
        end = Varints.put(end, number);
      }
      frames.write(kind, payload, (int) (end - payload), position, 0);
    }
  }
}
