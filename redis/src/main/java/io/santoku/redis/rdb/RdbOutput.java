package io.santoku.redis.rdb;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.stream.StreamId;
import io.santoku.redis.protocol.Decimals;
import io.santoku.redis.text.DoublePrinter;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Gathers RDB's [lengths, strings and scores][Prefixes] off-heap.
public final class RdbOutput implements AutoCloseable {
  private static final int MIN_COMPRESSED_BYTES = 21;

  /// A prefix, and two lengths of 32 bits.
  private static final int MAX_COMPRESSION_HEADER_BYTES = 11;

  private static final int DRAINED_BYTES = 128 << 10;

  private final GrowableBuffer buffer;
  private final @Nullable Consumer<Slice> drain;
  private final Lzf lzf = new Lzf();
  private final Slice written = new Slice();

  public RdbOutput(Allocator allocator) {
    this(allocator, null);
  }

  /// One that gives its bytes to `drain` whenever many have gathered.
  RdbOutput(Allocator allocator, @Nullable Consumer<Slice> drain) {
    this.buffer = new GrowableBuffer(allocator);
    this.drain = drain;
  }

  /// All that was written. The view is good until the next write.
  public Slice bytes() {
    return written.wrap(buffer.address(), buffer.length());
  }

  public void clear() {
    buffer.clear(StringSlot.KEPT_BYTES);
  }

  public void putByte(int value) {
    Memory.putByte(buffer.extend(1), value);
  }

  /// An unsigned number, of any size.
  public void length(long length) {
    if (length >>> 6 == 0) {
      putByte((int) length);
    } else if (length >>> 14 == 0) {
      bigEndian(Prefixes.LENGTH_14 << Byte.SIZE | length, Short.BYTES);
    } else if (length >>> Integer.SIZE == 0) {
      putByte(Prefixes.LENGTH_32);
      bigEndian(length, Integer.BYTES);
    } else {
      putByte(Prefixes.LENGTH_64);
      bigEndian(length, Long.BYTES);
    }
  }

  public void string(Slice bytes) {
    if (buffer.length() >= DRAINED_BYTES) {
      drain();
    }
    if (!tryInteger(bytes) && !tryCompressed(bytes)) {
      length(bytes.length());
      raw(bytes);
    }
  }

  /// A time in Unix milliseconds.
  public void millis(long millis) {
    littleEndian(millis, Long.BYTES);
  }

  void drain() {
    if (drain != null) {
      drain.accept(bytes());
      buffer.clear(4 * DRAINED_BYTES);
    }
  }

  void raw(Slice bytes) {
    buffer.append(bytes.address(), bytes.length());
  }

  void streamId(StreamId id) {
    id.writeTo(buffer.extend(StreamId.BYTES));
  }

  void textScore(double score) {
    if (Double.isInfinite(score)) {
      putByte(score > 0 ? Prefixes.POSITIVE_INFINITY : Prefixes.NEGATIVE_INFINITY);
      return;
    }
    long start = buffer.extend(1 + DoublePrinter.MAX_BYTES);
    long end = DoublePrinter.write(start + 1, score);
    Memory.putByte(start, (int) (end - start - 1));
    buffer.truncate((int) (end - buffer.address()));
  }

  void littleEndian(long number, int bytes) {
    long at = buffer.extend(bytes);
    for (int i = 0; i < bytes; i++) {
      Memory.putByte(at + i, (int) (number >>> (Byte.SIZE * i)));
    }
  }

  void bigEndian(long number, int bytes) {
    littleEndian(Long.reverseBytes(number) >>> (Long.SIZE - Byte.SIZE * bytes), bytes);
  }

  @Override
  public void close() {
    buffer.close();
  }

  private boolean tryInteger(Slice text) {
    if (!Decimals.isInteger(text.address(), text.length())) {
      return false;
    }
    long number = Decimals.parse(text.address(), text.length());
    if (number == (byte) number) {
      putByte(Prefixes.INTEGER_8);
      littleEndian(number, Byte.BYTES);
    } else if (number == (short) number) {
      putByte(Prefixes.INTEGER_16);
      littleEndian(number, Short.BYTES);
    } else if (number == (int) number) {
      putByte(Prefixes.INTEGER_32);
      littleEndian(number, Integer.BYTES);
    }
    return number == (int) number;
  }

  /// Compresses beyond the longest header, and closes the gap once the real one is known.
  private boolean tryCompressed(Slice bytes) {
    int length = bytes.length();
    if (length < MIN_COMPRESSED_BYTES) {
      return false;
    }
    buffer.reserve((long) MAX_COMPRESSION_HEADER_BYTES + length);
    long body = buffer.address() + buffer.length() + MAX_COMPRESSION_HEADER_BYTES;
    int compressed =
        lzf.compress(bytes.address(), length, body, length - MAX_COMPRESSION_HEADER_BYTES);
    if (compressed == 0) {
      return false;
    }
    putByte(Prefixes.COMPRESSED);
    length(compressed);
    length(length);
    buffer.append(body, compressed);
    return true;
  }
}
