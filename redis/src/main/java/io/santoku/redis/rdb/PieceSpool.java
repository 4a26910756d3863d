package io.santoku.redis.rdb;

import io.santoku.engine.effect.EffectReader;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.function.Consumer;

/// Keeps the pieces of large values in a temporary file, since a capture gives them out mixed up,
/// and RDB wants each value whole.
///
///     piece: | offset of the next in its chain, or 0: i64 | length: i32 | effect |
///
/// The pieces of one key are in one chain, in their order. Keys are spread over a fixed number of
/// chains, so the index takes the same memory however many there are.
final class PieceSpool implements Closeable {
  static final int CHAINS = 1 << 16;

  private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;
  private static final long NONE = 0;

  private final FileChannel file;
  private final GrowableBuffer buffer;
  private final EffectReader piece = new EffectReader();
  private final long[] firsts = new long[CHAINS];
  private final long[] lasts = new long[CHAINS];
  private long end = NONE + 1;

  PieceSpool(Path directory, Allocator allocator) throws IOException {
    this.file = ScratchFiles.open(directory);
    this.buffer = new GrowableBuffer(allocator);
  }

  void add(EffectReader effect, long keyHash) throws IOException {
    int chain = (int) (keyHash + effect.database()) & (CHAINS - 1);
    long header = resized(HEADER_BYTES);
    Memory.putLong(header, NONE);
    Memory.putInt(header + Long.BYTES, effect.size());
    ScratchFiles.write(file, end, header, HEADER_BYTES);
    ScratchFiles.write(file, end + HEADER_BYTES, effect.address(), effect.size());
    if (lasts[chain] == NONE) {
      firsts[chain] = end;
    } else {
      Memory.putLong(header, end);
      ScratchFiles.write(file, lasts[chain], header, Long.BYTES);
    }
    lasts[chain] = end;
    end += HEADER_BYTES + (long) effect.size();
  }

  void readChain(int chain, Consumer<EffectReader> visitor) throws IOException {
    for (long at = firsts[chain]; at != NONE; ) {
      long header = resized(HEADER_BYTES);
      ScratchFiles.read(file, at, header, HEADER_BYTES);
      long next = Memory.getLong(header);
      int length = Memory.getInt(header + Long.BYTES);
      ScratchFiles.read(file, at + HEADER_BYTES, resized(length), length);
      piece.wrap(buffer.address(), length);
      piece.next();
      visitor.accept(piece);
      at = next;
    }
  }

  @Override
  public void close() throws IOException {
    buffer.close();
    file.close();
  }

  private long resized(int length) {
    buffer.truncate(0);
    return buffer.extend(length);
  }
}
