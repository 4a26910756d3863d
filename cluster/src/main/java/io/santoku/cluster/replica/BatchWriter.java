package io.santoku.cluster.replica;

import io.santoku.engine.memory.Memory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// Cuts one epoch's records into [Batch]es. Not thread-safe.
final class BatchWriter {
  /// Raft reads its last entry again for each `readIndex`, so entries stay small.
  private static final int MAX_BYTES = 128 << 10;

  private static final int FIRST_BYTES = 1 << 10;

  final long epoch;

  private byte[] filling = new byte[FIRST_BYTES];
  private final List<ByteBuffer> full = new ArrayList<>();
  private int length = Batch.HEADER_BYTES;
  private long nextSequence;

  BatchWriter(long epoch) {
    this.epoch = epoch;
  }

  void append(long effects, int size) {
    long neededBytes = Math.min((long) length + Integer.BYTES + size, MAX_BYTES);
    if (neededBytes > filling.length) {
      filling = Arrays.copyOf(filling, (int) Math.min(2 * neededBytes, MAX_BYTES));
    }
    if (MAX_BYTES - length < Integer.BYTES) {
      cut();
    }
    for (int i = 0; i < Integer.BYTES; i++) {
      filling[length++] = (byte) (size >>> (Byte.SIZE * i));
    }
    for (int done = 0; done < size; ) {
      if (length == MAX_BYTES) {
        cut();
      }
      int piece = Math.min(size - done, MAX_BYTES - length);
      Memory.copy(effects + done, filling, length, piece);
      length += piece;
      done += piece;
    }
  }

  boolean isEmpty() {
    return length == Batch.HEADER_BYTES && full.isEmpty();
  }

  /// All that has been appended, which so ends with a whole record.
  List<ByteBuffer> drain() {
    if (length > Batch.HEADER_BYTES) {
      cut();
    }
    List<ByteBuffer> batches = List.copyOf(full);
    full.clear();
    return batches;
  }

  long nextSequence() {
    return nextSequence;
  }

  private void cut() {
    full.add(Batch.seal(Arrays.copyOf(filling, length), length, epoch, nextSequence++));
    length = Batch.HEADER_BYTES;
  }
}
