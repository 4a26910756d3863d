package io.santoku.network;

import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.buffer.UnpooledDirectByteBuf;
import io.santoku.engine.memory.Memory;
import java.util.Arrays;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/// A block of our own allocator, dressed as a Netty buffer of fixed capacity.
///
/// Requests are parsed and replies written by address, and all of the memory is gone the moment the
/// server closes; Netty's own pools free theirs only when the garbage collector gets to them.
final class Chunk extends UnpooledDirectByteBuf {
  final long address;

  /// For a chunk of replies: whose they are, and the journal positions that they wait for.
  @Nullable Outbox outbox;

  long heldUntil;
  long[] alsoHeldUntil = Dependencies.NONE;

  private final ChunkPool pool;

  Chunk(ChunkPool pool, long address, int capacity) {
    super(UnpooledByteBufAllocator.DEFAULT, Memory.asByteBuffer(address, capacity), capacity);
    this.pool = pool;
    this.address = address;
  }

  Chunk reuse() {
    resetRefCnt();
    clear();
    return this;
  }

  /// If not, [#heldUntil] is left at a position that is not safe.
  boolean isSafe(Journals journals) {
    for (int i = 0; journals.isSafe(heldUntil); i++) {
      if (i == alsoHeldUntil.length) {
        return true;
      }
      heldUntil = alsoHeldUntil[i];
    }
    return false;
  }

  boolean waitsFor(LongPredicate test) {
    return (heldUntil >= 0 && test.test(heldUntil)) || Arrays.stream(alsoHeldUntil).anyMatch(test);
  }

  @Override
  public boolean hasMemoryAddress() {
    return true;
  }

  @Override
  public long memoryAddress() {
    return address;
  }

  @Override
  protected void deallocate() {
    Outbox owner = outbox;
    if (owner != null) {
      outbox = null;
      owner.sent(this);
    }
    pool.giveBack(this);
  }
}
