package io.santoku.network;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator;
import io.santoku.engine.memory.Allocator;
import java.util.ArrayDeque;
import java.util.Deque;

/// One event loop's buffers. The one given back last is taken first, while it is still in cache.
final class ChunkPool implements AutoCloseable {
  static final int CHUNK_BYTES = 16 << 10;

  /// For long replies. These are not kept for reuse.
  static final int LARGE_CHUNK_BYTES = 256 << 10;

  private static final int MAX_KEPT = 256;
  private static final int READS_PER_WAKEUP = 16;

  private final Allocator allocator;
  private final Deque<Chunk> free = new ArrayDeque<>();
  private long waste;

  ChunkPool(Allocator allocator) {
    this.allocator = allocator;
  }

  Chunk take() {
    Chunk chunk = free.pollLast();
    return (chunk == null ? create(CHUNK_BYTES) : chunk).reuse();
  }

  /// A chunk with as much of `source` as it can hold, which is read from it.
  Chunk takeFilledFrom(ByteBuf source) {
    Chunk chunk = take();
    chunk.writeBytes(source, Math.min(source.readableBytes(), CHUNK_BYTES));
    return chunk;
  }

  Chunk takeLarge() {
    return create(LARGE_CHUNK_BYTES).reuse();
  }

  /// The address of [#CHUNK_BYTES] that anyone may write to, and nobody reads.
  long waste() {
    if (waste == 0) {
      waste = allocator.allocate(CHUNK_BYTES);
    }
    return waste;
  }

  void giveBack(Chunk chunk) {
    if (chunk.capacity() == CHUNK_BYTES && free.size() < MAX_KEPT) {
      free.addLast(chunk);
    } else {
      allocator.free(chunk.address, chunk.capacity());
    }
  }

  /// Makes channels receive into this pool's chunks.
  RecvByteBufAllocator asReceiveAllocator() {
    return new DefaultMaxMessagesRecvByteBufAllocator(READS_PER_WAKEUP) {
      @Override
      public ExtendedHandle newHandle() {
        return new MaxMessageHandle() {
          @Override
          public ByteBuf allocate(ByteBufAllocator unused) {
            return take();
          }

          @Override
          public int guess() {
            return CHUNK_BYTES;
          }
        };
      }
    };
  }

  @Override
  public void close() {
    free.forEach(chunk -> allocator.free(chunk.address, chunk.capacity()));
    free.clear();
    if (waste != 0) {
      allocator.free(waste, CHUNK_BYTES);
      waste = 0;
    }
  }

  private Chunk create(int capacity) {
    return new Chunk(this, allocator.allocate(capacity), capacity);
  }
}
