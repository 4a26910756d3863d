package io.santoku.network;

import io.netty.channel.Channel;
import io.santoku.engine.effect.Journal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/// A connection's replies on their way out, written straight into the buffers that are sent.
///
/// A chunk is *filled*, then *held* until the journal position that it depends on is safe, then *in
/// flight* until the kernel has taken it. An idle connection has none. Past the hard limit, further
/// bytes are thrown away, so that the command that writes them can finish before the client is
/// dropped.
public final class Outbox extends ReplyBuffer {

  private static final long UNSTAMPED = -1;

  /// Bounds what replies that are sent one by one can waste in mostly empty chunks.
  private static final int MAX_CHUNKS_BEYOND_PAYLOAD = 512;

  /// The same for pushes, which cannot be made to wait.
  private static final int MAX_BYTES_WASTED_ON_PUSHES = 4 * ChunkPool.CHUNK_BYTES;

  private final Connection connection;
  private final ChunkPool pool;
  private final Deque<Chunk> held = new ArrayDeque<>(2);
  private final Dependencies dependencies = new Dependencies();
  private @Nullable Chunk filling;

  private long sealedBytes;
  private long unsentBytes;
  private long unsentCapacity;
  private int unsentChunks;
  private boolean overflowed;
  private boolean muted;
  private long positionBeforeMuting;

  Outbox(Connection connection, ChunkPool pool) {
    this.connection = connection;
    this.pool = pool;
  }

  @Override
  public boolean setMuted(boolean wanted) {
    boolean was = muted;
    if (wanted && !was) {
      positionBeforeMuting = position;
      end = position;
    } else if (was && !wanted) {
      position = positionBeforeMuting;
      end = filling == null ? 0 : filling.address + filling.capacity();
    }
    muted = wanted;
    return was;
  }

  /// Bytes that the kernel has not taken yet. From another thread, a recent value.
  public long unsentBytes() {
    return unsentBytes;
  }

  /// All that it has ever been given. It must not be muted.
  public long writtenBytes() {
    return sealedBytes + (filling == null ? 0 : position - filling.address);
  }

  /// The journal position of everything that the client has written or read; in a cluster, of that
  /// in the shard that it used last.
  public long dependency() {
    return dependencies.latest();
  }

  /// Holds the replies written so far, and all later ones, until a journal position is safe.
  void dependOn(long journalPosition) {
    dependencies.add(journalPosition);
  }

  /// Whether a reply, sent or not yet written, waits for such a position.
  boolean waitsFor(LongPredicate test) {
    return dependencies.anyMatch(test) || held.stream().anyMatch(chunk -> chunk.waitsFor(test));
  }

  boolean hasOverflowed() {
    return overflowed;
  }

  /// The memory that unsent replies hold, however little of it they fill.
  long unsentCapacity() {
    return unsentCapacity;
  }

  boolean exceeds(long bytes) {
    return unsentBytes > bytes
        || unsentChunks > bytes / ChunkPool.CHUNK_BYTES + MAX_CHUNKS_BEYOND_PAYLOAD;
  }

  /// Whether so many part-filled chunks wait, for the client or the journal, that the next had
  /// better fill up until one of them has gone.
  boolean isSparse() {
    return unsentCapacity - unsentBytes > MAX_BYTES_WASTED_ON_PUSHES
        && (hasInFlight() || awaitedPosition() > 0);
  }

  boolean isEmpty() {
    return unsentChunks == 0 && filling == null;
  }

  /// Whether the client, and not the journal, is what some replies are waiting for.
  boolean hasInFlight() {
    return unsentChunks > held.size();
  }

  /// The journal position that the oldest held reply waits for, or zero.
  long awaitedPosition() {
    Chunk first = held.peekFirst();
    return first == null ? 0 : first.heldUntil;
  }

  /// Sends, in one write, every reply whose position is safe. Returns how many bytes that is.
  long flush(Channel channel, Journals journals) {
    seal();
    stampNewChunks();
    long bytes = 0;
    while (!overflowed && !held.isEmpty() && held.getFirst().isSafe(journals)) {
      Chunk chunk = held.removeFirst();
      bytes += chunk.writerIndex();
      var _ = channel.write(chunk, channel.voidPromise());
    }
    if (bytes > 0) {
      channel.flush();
    }
    return bytes;
  }

  /// Called when a chunk has been sent, or never will be.
  void sent(Chunk chunk) {
    unsentBytes -= chunk.writerIndex();
    unsentCapacity -= chunk.capacity();
    unsentChunks--;
    connection.replySent();
  }

  /// Throws away whatever is not in flight.
  void discard() {
    seal();
    while (!held.isEmpty()) {
      held.removeFirst().release();
    }
  }

  @Override
  public boolean isDiscarding() {
    return muted || overflowed;
  }

  @Override
  void makeRoom(int wanted) {
    if (muted) {
      position = pool.waste();
      end = position + ChunkPool.CHUNK_BYTES;
      return;
    }
    if (overflowed && filling != null) {
      position = filling.address;
      return;
    }
    seal();
    Chunk chunk = wanted >= ChunkPool.LARGE_CHUNK_BYTES ? pool.takeLarge() : pool.take();
    filling = chunk;
    position = chunk.address;
    end = position + chunk.capacity();
  }

  private void seal() {
    Chunk chunk = filling;
    if (chunk == null) {
      return;
    }
    chunk.writerIndex((int) (position - chunk.address));
    chunk.outbox = this;
    chunk.heldUntil = UNSTAMPED;
    chunk.alsoHeldUntil = Dependencies.NONE;
    held.addLast(chunk);
    sealedBytes += chunk.writerIndex();
    unsentBytes += chunk.writerIndex();
    unsentCapacity += chunk.capacity();
    unsentChunks++;
    overflowed |= unsentBytes > connection.outputLimit().dropAtBytes() || outgrowsBudget(chunk);
    filling = null;
    position = 0;
    end = 0;
  }

  /// It asks only once for each megabyte.
  private boolean outgrowsBudget(Chunk sealed) {
    return unsentBytes % BufferBudget.FREE_BYTES < sealed.writerIndex()
        && connection.worker().network().bufferBudget().isSpent();
  }

  /// A long reply fills chunks before its transaction commits, so positions are known only now.
  @SuppressWarnings("ReferenceEquality")
  private void stampNewChunks() {
    Chunk last = held.peekLast();
    if (last == null || last.heldUntil != UNSTAMPED) {
      return;
    }
    long latest = dependencies.latest();
    Chunk first = last;
    last.heldUntil = latest;
    if (held.size() > 1) {
      for (Chunk chunk : held.reversed()) {
        if (chunk != last && chunk.heldUntil != UNSTAMPED) {
          break;
        }
        chunk.heldUntil = latest;
        first = chunk;
      }
    }
    first.alsoHeldUntil = dependencies.takeEarlier();
    if (Journal.numberOf(latest) != 0 || first.alsoHeldUntil.length > 0) {
      connection.worker().hasten(latest, first.alsoHeldUntil);
    }
  }
}
