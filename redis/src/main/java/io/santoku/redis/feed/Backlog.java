package io.santoku.redis.feed;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.MemoryExhaustedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The commands that replicas are sent, as one run of bytes that they all share. Thread-safe.
///
/// An *offset* counts the bytes before a place in it. It keeps the latest, for a replica that comes
/// back, and whatever a [Cursor] has yet to read, in blocks off-heap. Its id stands for the data
/// that these offsets describe: when that is replaced, or a write is missed, it is closed for good.
final class Backlog implements AutoCloseable {
  static final int BLOCK_BYTES = 64 << 10;

  /// The bytes up to an offset, which may be sent once a journal position is safe.
  record Reach(long offset, long position) {}

  /// One replica's place.
  final class Cursor implements AutoCloseable {
    private long offset;

    private Cursor(long offset) {
      this.offset = offset;
      cursors.add(this);
    }

    long offset() {
      synchronized (Backlog.this) {
        return offset;
      }
    }

    long lagBytes() {
      synchronized (Backlog.this) {
        return end - offset;
      }
    }

    /// Why it can read no more, or null.
    @Nullable String failure() {
      synchronized (Backlog.this) {
        return closedBecause != null || cursors.contains(this)
            ? closedBecause
            : "it fell behind by more than client-output-buffer-limit allows";
      }
    }

    /// Waits a while for something to read, and returns how far it may.
    @SuppressWarnings("WaitNotInLoop") // The caller has the loop.
    Reach await(long timeoutMillis) throws InterruptedException {
      synchronized (Backlog.this) {
        if (offset == end) {
          isAwaited = true;
          Backlog.this.wait(timeoutMillis);
        }
        return new Reach(end, position);
      }
    }

    /// Copies bytes that it has been told of, unless it has [failed][#failure].
    boolean read(long into, int length) {
      synchronized (Backlog.this) {
        if (failure() != null) {
          return false;
        }
        for (int done = 0; done < length; ) {
          int within = (int) (offset % BLOCK_BYTES);
          int part = Math.min(length - done, BLOCK_BYTES - within);
          long block = Objects.requireNonNull(blocks.get(offset / BLOCK_BYTES));
          Memory.copy(block + within, into + done, part);
          offset += part;
          done += part;
        }
        return true;
      }
    }

    @Override
    public void close() {
      synchronized (Backlog.this) {
        cursors.remove(this);
      }
    }
  }

  final String id;

  private final Allocator allocator;
  private final Supplier<FeedPolicy> policy;
  private final CommandBuffer framing;
  private final List<Cursor> cursors = new ArrayList<>();

  /// By offset divided by [#BLOCK_BYTES].
  private final Map<Long, Long> blocks = new HashMap<>();

  private long lastBlock;
  private long start;
  private long end;
  private long endOfWrites;
  private long endOfLastRequest = -1;
  private long position;
  private int selected = CommandBuffer.ANY_DATABASE;
  private boolean isAwaited;
  private @Nullable String closedBecause;

  Backlog(String id, Allocator allocator, Supplier<FeedPolicy> policy) {
    this.id = id;
    this.allocator = allocator;
    this.policy = policy;
    this.framing = new CommandBuffer(allocator);
  }

  /// Adds commands that are to run as one, and that a journal position makes safe.
  synchronized void append(CommandBuffer commands, long journalPosition) {
    commands.end();
    int database = commands.firstDatabase();
    if (database != CommandBuffer.ANY_DATABASE) {
      if (database != selected) {
        add("SELECT", Integer.toString(database));
      }
      selected = commands.lastDatabase();
    }
    boolean isTransaction = commands.commands() > 1;
    if (isTransaction) {
      add("MULTI");
    }
    write(commands);
    if (isTransaction) {
      add("EXEC");
    }
    position = Math.max(position, journalPosition);
    endOfWrites = end;
  }

  synchronized void ping() {
    add("PING");
  }

  /// Has every replica say how far it is, unless they have been asked since the last write.
  synchronized void requestAcknowledgements() {
    if (endOfLastRequest < endOfWrites) {
      add("REPLCONF", "GETACK", "*");
      endOfLastRequest = end;
    }
  }

  /// For a replica that gets a snapshot of this moment, and so has selected no database.
  synchronized Cursor openAtEnd() {
    selected = CommandBuffer.ANY_DATABASE;
    return new Cursor(end);
  }

  /// Null unless all from that offset on is here.
  synchronized @Nullable Cursor openAt(long offset) {
    return closedBecause == null && offset >= start && offset <= end ? new Cursor(offset) : null;
  }

  synchronized long start() {
    return start;
  }

  synchronized long end() {
    return end;
  }

  /// After this come only pings and requests.
  synchronized long endOfWrites() {
    return endOfWrites;
  }

  synchronized boolean isClosed() {
    return closedBecause != null;
  }

  /// Frees what nobody needs, and fails the cursors that are too far behind.
  synchronized void trim() {
    FeedPolicy current = policy.get();
    cursors.removeIf(cursor -> end - cursor.offset > current.maxLagBytes());
    long needed = end - Math.min(current.backlogBytes(), end);
    for (Cursor cursor : cursors) {
      needed = Math.min(needed, cursor.offset);
    }
    for (; closedBecause == null && start + BLOCK_BYTES <= needed; start += BLOCK_BYTES) {
      allocator.free(Objects.requireNonNull(blocks.remove(start / BLOCK_BYTES)), BLOCK_BYTES);
    }
  }

  synchronized void closeBecause(String reason) {
    if (closedBecause == null) {
      closedBecause = reason;
      blocks.values().forEach(block -> allocator.free(block, BLOCK_BYTES));
      blocks.clear();
      framing.close();
      notifyAll();
    }
  }

  @Override
  public void close() {
    closeBecause("the backlog has been freed");
  }

  private void add(String name, String... arguments) {
    if (closedBecause != null) {
      return;
    }
    try {
      framing.clear();
      framing.begin(CommandBuffer.ANY_DATABASE, name);
      Arrays.stream(arguments).forEach(framing::add);
      framing.end();
    } catch (MemoryExhaustedException full) {
      closeBecause("there is no memory for the backlog");
    }
    write(framing);
  }

  private void write(CommandBuffer commands) {
    for (int done = 0; done < commands.length() && closedBecause == null; ) {
      int within = (int) (end % BLOCK_BYTES);
      if (within > 0 || addBlock()) {
        int part = Math.min(commands.length() - done, BLOCK_BYTES - within);
        Memory.copy(commands.address() + done, lastBlock + within, part);
        end += part;
        done += part;
      }
    }
    if (isAwaited) {
      isAwaited = false;
      notifyAll();
    }
  }

  private boolean addBlock() {
    trim();
    try {
      lastBlock = allocator.allocate(BLOCK_BYTES);
    } catch (MemoryExhaustedException full) {
      closeBecause("there is no memory for the backlog");
      return false;
    }
    blocks.put(end / BLOCK_BYTES, lastBlock);
    return true;
  }
}
