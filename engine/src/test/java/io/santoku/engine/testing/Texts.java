package io.santoku.engine.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import java.lang.foreign.Arena;
import java.util.Random;

/// Off-heap copies of strings, outside every allocator, that live until this is closed.
public final class Texts implements AutoCloseable {
  private static final int CHUNK_BYTES = 1 << 18;

  private final Arena arena = Arena.ofShared();
  private long next;
  private long end;

  public Slice of(String text) {
    byte[] bytes = text.getBytes(ISO_8859_1);
    if (bytes.length >= end - next) {
      int size = Math.max(bytes.length, CHUNK_BYTES);
      next = arena.allocate(size).address();
      end = next + size;
    }
    Memory.copy(bytes, 0, next, bytes.length);
    var slice = new Slice().wrap(next, bytes.length);
    next += bytes.length;
    return slice;
  }

  /// A value for any of the record layouts, often at the edge between two.
  public static String randomValue(Random random) {
    int length =
        switch (random.nextInt(8)) {
          case 0 -> 254 + random.nextInt(4);
          case 1 -> 4095 + random.nextInt(4);
          case 2 -> 4500 + random.nextInt(2000);
          default -> random.nextInt(24);
        };
    return Long.toHexString(random.nextLong() | 1L << 63)
        .repeat(length / 16 + 1)
        .substring(0, length);
  }

  @Override
  public void close() {
    arena.close();
  }
}
