package io.santoku.tarantool.app;

import io.santoku.engine.KeyPrefix;
import io.santoku.engine.Role;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.Journal;
import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.Schema;
import io.santoku.engine.space.SpaceAccess;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.WriteRefusals;
import io.santoku.engine.tuple.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The running fiber's dynamic transaction, from its first use of the data to its next yield.
final class Turn implements AutoCloseable {
  private static final int NOBODY = -1;
  private static final long POLL_NANOS = 500_000;
  private static final long ABSENCE_POLL_NANOS = 50_000_000;

  final Transaction transaction;
  final Spaces spaces;
  final List<Runnable> endHooks = new ArrayList<>();
  final List<LongConsumer> commitHooks = new ArrayList<>();

  private final Catalog catalog;
  private final Store store;

  /// Null unless it is a replica set's, the only kind that may give a position up.
  private final @Nullable Journal journal;

  private final Application.Host host;
  private final Watchdog watchdog;
  private final BooleanSupplier isClosing;
  private final Supplier<Fiber> running;
  private int accessUserId = NOBODY;
  private boolean hasRoom;
  private boolean wasUnsafe;

  // On a shard: the latest schema that Lua may have seen, and the cluster's number for it.
  private @Nullable Schema seenSchema;
  private long seenVersion;

  Turn(
      Catalog catalog,
      Application.Host host,
      Watchdog watchdog,
      BooleanSupplier isClosing,
      Supplier<Fiber> running) {
    this.running = running;
    this.catalog = catalog;
    this.store = catalog.store();
    this.journal = store.isReplicated() ? store.journal() : null;
    this.transaction = store.newTransaction();
    this.spaces = new Spaces(catalog, transaction);
    spaces.deferLongConversions();
    this.host = host;
    this.watchdog = watchdog;
    this.isClosing = isClosing;
  }

  Spaces enter(int userId) {
    if (!transaction.isRunning()) {
      watchdog.excuse(this::begin);
      // A node that has yet to find its set must still be able to start Lua.
      if (store.isReplicated() ? store.role() == Role.REBUILDING : store.isLoading()) {
        transaction.commit();
        throw ErrorCode.LOADING.with();
      }
    }
    if (accessUserId != userId) {
      spaces.setAccess(SpaceAccess.UNRESTRICTED);
      spaces.setAccess(host.accessFor(spaces, userId).withKeys(this::checkKeys));
      accessUserId = userId;
    }
    return spaces;
  }

  boolean foundRoom() {
    return hasRoom;
  }

  void admitWrite(boolean needsMemory) {
    WriteRefusals.checkDisk(store);
    if (needsMemory && (!hasRoom || transaction.hasOutgrownLimit(Store.SYSTEM_DATABASE))) {
      throw WriteRefusals.outOfMemory();
    }
  }

  /// Returns the position that must be safe before what it saw is revealed.
  long end() {
    wasUnsafe = false;
    if (!transaction.isRunning()) {
      return 0;
    }
    accessUserId = NOBODY;
    endHooks.forEach(Runnable::run);
    // Read first: a position that is given up becomes safe too.
    long safeBefore = journal == null ? Long.MAX_VALUE : journal.safePosition();
    long position = transaction.commit();
    wasUnsafe = position > safeBefore;
    transaction.reportMemory();
    commitHooks.forEach(hook -> hook.accept(position));
    return position;
  }

  /// Whether what the last [#end] returned had yet to be decided, and so may come to be in doubt.
  boolean wasUnsafe() {
    return wasUnsafe;
  }

  /// What there is to wait for, if the transactions that have ended since it was last asked have
  /// changed a cluster's schema. An application's own fibers outwait a shard that is away.
  @Nullable CompletableFuture<?> takeAdoption(Fiber fiber) {
    return catalog.adoptionAfter(transaction, fiber.caller.isApplication());
  }

  @Override
  public void close() {
    end();
    spaces.close();
    transaction.close();
  }

  private void checkKeys(KeyPrefix keys, boolean writes) {
    Caller caller = running.get().caller;
    if (!caller.isApplication()) {
      host.keysOf(caller).checkKeys(keys, writes);
    }
  }

  // It waits and evicts before any lock, though it is not yet known whether the fiber will write.
  private void begin() {
    while (true) {
      while (isPaused() || isBacklogged() || isRebuilding()) {
        LockSupport.parkNanos(POLL_NANOS);
      }
      hasRoom = transaction.admit(Store.SYSTEM_DATABASE);
      transaction.beginDynamicAgainstExclusive();
      // A pause begins under every lock, so only this second look is sure to see it.
      boolean mayRun = !isPaused() && !isRebuilding();
      if (mayRun && !hasLostSchema()) {
        return;
      }
      transaction.commit();
      if (mayRun) {
        LockSupport.parkNanos(ABSENCE_POLL_NANOS);
      }
    }
  }

  /// A shard that this node has given up is emptied, and may come back. Lua must not see that, or
  /// it would forget the triggers of spaces that seem to have been dropped.
  private boolean hasLostSchema() {
    if (!catalog.isOfShard() || catalog.schema().equals(seenSchema)) {
      return false;
    }
    long version = spaces.clusterVersion();
    if (version < seenVersion && store.isFollower() && !isClosing.getAsBoolean()) {
      return true;
    }
    seenSchema = catalog.schema();
    seenVersion = version;
    return false;
  }

  /// The [Scheduler] holds most fibers back sooner, so that this seldom keeps its thread waiting.
  private boolean isPaused() {
    return host.isPaused() && running.get().mayWrite() && !isClosing.getAsBoolean();
  }

  /// An error would end the application's own fibers, which nobody starts again.
  private boolean isRebuilding() {
    return store.role() == Role.REBUILDING && !isClosing.getAsBoolean();
  }

  private boolean isBacklogged() {
    return store.isBacklogged() && store.writeFailure() == null && !isClosing.getAsBoolean();
  }
}
