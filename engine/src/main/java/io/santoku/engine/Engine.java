package io.santoku.engine;

import io.santoku.engine.effect.Journal;
import io.santoku.engine.lock.Waiter;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.KeyHasher;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.shard.Shard;
import java.lang.invoke.MethodHandles;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// What the stores of one server share: an allocator, a clock and a background thread.
public final class Engine implements AutoCloseable {
  private final Allocator allocator;
  private final InstantSource clock;
  private final Housekeeper housekeeper;

  /// One for all, so that a request can be hashed before it is known which store it is for.
  private final KeyHasher hasher = new KeyHasher(new SecureRandom());

  private boolean closed;

  static {
    // Code compiled before a class is initialised is thrown away when it first meets that class,
    // which would stall every client just as the first snapshot begins.
    try {
      MethodHandles.lookup().ensureInitialized(Capture.class);
      MethodHandles.lookup().ensureInitialized(Waiter.class);
    } catch (IllegalAccessException e) {
      throw new AssertionError(e);
    }
  }

  public Engine(InstantSource clock) {
    this(clock, new Allocator());
  }

  /// The engine takes over the allocator, and closes it.
  public Engine(InstantSource clock, Allocator allocator) {
    this.allocator = allocator;
    this.clock = clock;
    this.housekeeper = new Housekeeper(allocator);
    housekeeper.start();
  }

  /// Opens an empty store. Without a journal, replies need never be held.
  public Store openStore(int databaseCount, @Nullable Journal journal) {
    return openStore(databaseCount, Set.of(), journal);
  }

  /// The journal hears nothing of the databases in `nonDurable`.
  public Store openStore(int databaseCount, Set<Integer> nonDurable, @Nullable Journal journal) {
    return keep(new Store(allocator, hasher, clock, databaseCount, nonDurable, journal, null));
  }

  /// Opens an empty store for a shard. As in Redis Cluster, it has one database.
  public Store openStore(Shard shard, Journal journal) {
    return keep(new Store(allocator, hasher, clock, 1, Set.of(), journal, shard));
  }

  public InstantSource clock() {
    return clock;
  }

  public Allocator allocator() {
    return allocator;
  }

  /// Ends the thread and unmaps all data. Every transaction must have been closed.
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    housekeeper.stop();
    if (Memory.CHECKED) {
      // Unmapping frees everything anyway; this way, whatever is left over is a leak.
      housekeeper.releaseStores();
    }
    housekeeper.close();
    allocator.close();
  }

  private Store keep(Store store) {
    housekeeper.keep(store);
    return store;
  }
}
