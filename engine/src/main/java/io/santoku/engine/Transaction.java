package io.santoku.engine;

import io.santoku.engine.effect.Effects;
import io.santoku.engine.item.PagedItems;
import io.santoku.engine.lock.BlockingLocks;
import io.santoku.engine.lock.LockSet;
import io.santoku.engine.lock.PartitionLocks;
import io.santoku.engine.lock.Waiter;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.stats.Counters;
import io.santoku.engine.table.KeyTable;
import io.santoku.engine.table.Records;
import io.santoku.engine.table.TableWorkspace;
import java.util.IdentityHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One thread's way into a [Store], used for one atomic unit of work after another.
///
/// A **declared** transaction names its locks and then takes all or none, without blocking:
///
///     transaction.locks().addKey(hash);
///     if (transaction.tryBegin()) { ... transaction.commit(); }
///
/// If that fails, it [joins the queue][#joinQueue] and tries again whenever it is woken. A
/// **dynamic** one [blocks for its turn][#beginDynamic], then locks whatever it touches. A
/// **long** one is declared, and [lets others go round it][#beginLong].
///
/// Changes take effect at once and stay, unless the transaction was [made undoable][#makeUndoable].
/// Keys are reached through an [Entry], and whole databases through [Databases].
public final class Transaction implements AutoCloseable {
  /// A point that an undoable transaction can go back to, until it ends or goes back further.
  public static final class Savepoint {
    private final UndoLog.Mark changes;
    private final ChangeRecorder.Mark effects;

    private Savepoint(UndoLog.Mark changes, ChangeRecorder.Mark effects) {
      this.changes = changes;
      this.effects = effects;
    }
  }

  private enum State {
    IDLE,
    DECLARED,
    LONG,
    DYNAMIC
  }

  final TableWorkspace workspace;
  final MemoryMeter meter;
  final ChangeRecorder recorder;
  final TransferRecorder transfers;
  final CaptureScratch captureScratch;
  final PagedValues pagedValues;
  final Enforcement enforcement = new Enforcement(this);

  /// Where an item is encoded on its way into a collection.
  final GrowableBuffer staging;

  final Counters<StoreCounter>.Local counters;

  private final Store store;
  private final PartitionLocks locks;
  private final BlockingLocks blocking;
  private final LockSet lockSet = new LockSet();
  private final Expectations expectations;
  private final IdentityHashMap<Object, AutoCloseable> attachments = new IdentityHashMap<>(0);
  private @Nullable Evictor evictor;
  private @Nullable Waiter waiter;
  private @Nullable UndoLog undoLog;
  private @Nullable Object author;
  private State state = State.IDLE;
  private boolean ignoresDeadlines;
  private boolean repeatsEffects;
  private boolean clockRead;
  private long nowMillis;
  private long era;

  Transaction(Store store) {
    this.store = store;
    this.locks = store.locks;
    this.blocking = new BlockingLocks(locks);
    this.workspace = new TableWorkspace(store.allocator, this::dispose);
    this.pagedValues = new PagedValues(this);
    this.staging = new GrowableBuffer(store.allocator);
    this.meter = new MemoryMeter(store);
    this.recorder = new ChangeRecorder(this);
    this.transfers = new TransferRecorder(this);
    this.captureScratch = new CaptureScratch(this);
    this.counters = store.counters().newLocal();
    this.expectations = new Expectations(store);
  }

  public Store store() {
    return store;
  }

  /// Says on whose behalf the next transactions run, for [KeyListeners] to tell.
  public void setAuthor(@Nullable Object author) {
    this.author = author;
  }

  /// Where to name the keys of the next few transactions.
  public Expectations expectations() {
    return expectations;
  }

  /// Decides whether a transaction that may need memory in a database can run, evicting if the
  /// policy allows. Call it before declaring any lock: the limit is never enforced halfway.
  public boolean admit(int database) {
    store.garbage.helpRelease(this);
    return !isOverLimit(database) || evictor().makeRoomFor(database);
  }

  /// Whether [#admit] would have nothing to do.
  public boolean hasRoom(int database) {
    return !store.garbage.hasPiledUp() && !isOverLimit(database);
  }

  /// Whether the store or a database is over its limit, and only its policy could prevent eviction.
  public boolean shouldEvict(int database) {
    return isOverLimit(database) && store.mayDelete(database);
  }

  /// Whether a running transaction that is able to stop halfway should take no more memory.
  public boolean hasOutgrownLimit(int database) {
    return meter.hasOutgrownLimit(database);
  }

  /// Where to declare the locks of the transaction that is about to begin.
  public LockSet locks() {
    return lockSet;
  }

  /// Takes the declared locks. On failure they stay declared, for a try with a [Waiter] or for
  /// [#abandon].
  public boolean tryBegin() {
    require(State.IDLE);
    if (!locks.tryLockAll(lockSet)) {
      return false;
    }
    state = State.DECLARED;
    return true;
  }

  /// Queues for locks. `wake` is called, from any thread, whenever another try is worthwhile.
  public Waiter joinQueue(Runnable wake) {
    return locks.join(wake);
  }

  /// Takes the declared locks on behalf of a waiter, which on success is used up. On failure
  /// nothing stays declared, and this object is free for other work until the next try.
  public boolean tryBegin(Waiter queued) {
    require(State.IDLE);
    if (!locks.tryLockAll(lockSet, queued)) {
      abandon();
      return false;
    }
    waiter = queued;
    state = State.DECLARED;
    return true;
  }

  /// Gives up a waiter's place, and whatever locks it had gathered.
  public void leaveQueue(Waiter queued) {
    locks.leave(queued);
  }

  /// Forgets the locks declared for a transaction that will not begin.
  public void abandon() {
    require(State.IDLE);
    lockSet.clear();
  }

  /// Whether one of the declared locks is held by a [long][#beginLong] transaction.
  public boolean facesLongHolder() {
    return locks.isAnyHeldForLong(lockSet);
  }

  /// Blocks until it holds the declared locks, which it must release soon. Not for an event loop.
  public void beginWhenFree() {
    require(State.IDLE);
    blocking.lockAll(lockSet);
    state = State.DECLARED;
  }

  /// As [#beginWhenFree], for locks that it may keep for long. Only transactions that need one of
  /// them wait for it, and whatever queues behind a dynamic one that does.
  public void beginLong() {
    require(State.IDLE);
    blocking.lockAllForLong(lockSet);
    state = State.LONG;
  }

  /// Blocks until it is this transaction's turn. Not for an event loop.
  public void beginDynamic() {
    abandon();
    waiter = blocking.awaitTurn();
    state = State.DYNAMIC;
  }

  /// As [#beginDynamic], and goes on to block until it holds these locks.
  public void beginDynamic(LockSet first) {
    beginDynamic();
    for (int i = 0; i < first.size(); i++) {
      lockOnDemand(first.get(i));
    }
  }

  /// As [#beginDynamic()], and it keeps out whatever needs every lock, such as the start of a
  /// pause, without holding up anything else.
  public void beginDynamicAgainstExclusive() {
    beginDynamic();
    lockOnDemand(Partitions.UNUSED_LOCK);
  }

  /// Blocks until it holds every lock, those of spaces too. Not for an event loop.
  public void beginExclusive() {
    require(State.IDLE);
    lockSet.addEveryLock();
    waiter = blocking.lockAllInTurn(lockSet);
    state = State.DYNAMIC;
  }

  /// Whether it has effects that the journal may have yet to be given.
  public boolean hasChanges() {
    return recorder.hasLogged();
  }

  /// Has the [KeyListeners] told of the running transaction's commit, even if it changes nothing.
  public void involveListeners() {
    recorder.involveListeners();
  }

  /// What tells the running dynamic transaction from any other, even one of this object.
  public @Nullable Object turn() {
    return waiter;
  }

  public boolean isDynamic() {
    return state == State.DYNAMIC;
  }

  /// For a transaction that cannot be finished or undone, in a store that is about to close. Its
  /// changes are never logged, and the store is never saved or changed again.
  public void disown(String reason) {
    store.spoiledBy = reason;
    recorder.disown();
  }

  public boolean isRunning() {
    return state != State.IDLE;
  }

  /// From here on, changes can be undone. Returns the first savepoint.
  public Savepoint makeUndoable() {
    if (undoLog == null) {
      undoLog = new UndoLog();
    }
    return savepoint();
  }

  public boolean isUndoable() {
    return undoLog != null;
  }

  public Savepoint savepoint() {
    return new Savepoint(requireUndoLog().mark(), recorder.mark());
  }

  /// Has an undoable transaction run an action, which must not fail, if it goes back past this
  /// point.
  public void whenUndone(Runnable action) {
    requireUndoLog().addUndoing(action);
  }

  /// Undoes the changes made since the savepoint. It needs no memory. Entries must be found again.
  public void rollBackTo(Savepoint savepoint) {
    era++;
    requireUndoLog().undoBackTo(savepoint.changes);
    recorder.rewind(savepoint.effects);
  }

  /// Makes changes that are all undone if they throw. The transaction is left as undoable as it
  /// was.
  public void atomically(Runnable changes) {
    boolean wasUndoable = isUndoable();
    Savepoint before = makeUndoable();
    try {
      changes.run();
    } catch (RuntimeException | Error failure) {
      rollBackTo(before);
      throw failure;
    } finally {
      if (!wasUndoable) {
        requireUndoLog().keepAll();
        undoLog = null;
      }
    }
  }

  /// Its dealings with the store's [KeyRules].
  public Enforcement enforcement() {
    return enforcement;
  }

  /// What an owner keeps for whichever thread uses this object. It is made on first use, and closed
  /// with this.
  public <T extends AutoCloseable> T attachment(Object owner, Class<T> type, Supplier<T> maker) {
    return type.cast(attachments.computeIfAbsent(owner, _ -> maker.get()));
  }

  /// It changes whenever entries must be found again: at a commit, and when changes are undone.
  public long era() {
    return era;
  }

  /// The time of this transaction. The clock is read at most once, and only if it is needed.
  public long nowMillis() {
    if (!clockRead) {
      nowMillis = store.clock().millis();
      clockRead = state != State.IDLE;
    }
    return nowMillis;
  }

  /// Whether something with this deadline has expired.
  public boolean hasPassed(long deadline) {
    return deadline != Records.NO_DEADLINE && !ignoresDeadlines && deadline < nowMillis();
  }

  /// Whether a deadline that a command gives has come already, so that the command deletes instead.
  public boolean isDue(long deadline) {
    return deadline <= (ignoresDeadlines ? 0 : nowMillis());
  }

  /// Has this object repeat from now on what another server has done. Only that one decides what
  /// has expired, so nothing looks so.
  public void beginReplaying() {
    ignoresDeadlines = true;
  }

  public boolean isReplaying() {
    return ignoresDeadlines;
  }

  /// Publishes the effects and releases the locks. Returns the journal position that must be safe
  /// before anything that the transaction read or wrote is revealed, or zero for none.
  public long commit() {
    if (state == State.IDLE) {
      throw new IllegalStateException("no transaction is running");
    }
    try {
      if (undoLog != null) {
        undoLog.keepAll();
        undoLog = null;
      }
      return recorder.commit(this);
    } finally {
      if (state == State.LONG) {
        locks.unlockAllAfterLong(lockSet);
      } else {
        locks.unlockAll(lockSet);
      }
      lockSet.clear();
      state = State.IDLE;
      clockRead = false;
      era++;
      if (waiter != null) {
        locks.leave(waiter);
        waiter = null;
      }
    }
  }

  /// Brings the store's memory counts up to date. Call it after a batch of transactions.
  public void reportMemory() {
    meter.report();
  }

  /// Returns spare memory. Call it now and then.
  public void trim() {
    workspace.blocks().trim();
  }

  @Override
  public void close() {
    for (AutoCloseable attachment : attachments.values()) {
      try {
        attachment.close();
      } catch (Exception e) {
        throw new IllegalStateException("cannot close " + attachment.getClass().getName(), e);
      }
    }
    meter.report();
    recorder.close();
    captureScratch.close();
    staging.close();
    workspace.blocks().close();
    counters.close();
  }

  /// The table of a partition, which is locked on return, or null if it has none yet.
  @Nullable KeyTable access(int database, int partition) {
    return open(database, partition).tables[partition];
  }

  /// A database, in which this partition is locked on return.
  Database open(int database, int partition) {
    int lock = Partitions.lockOf(database, partition);
    if (state == State.IDLE || !lockSet.contains(lock)) {
      lockOnDemand(lock);
    }
    recorder.reading(database, partition);
    return store.database(database);
  }

  /// Everything about a change that can fail, short of its own allocations.
  @Nullable Effects prepareChange(int database, int partition, long payloadBytes) {
    if (undoLog != null) {
      undoLog.checkRoom();
    }
    countChanges(database, 1);
    return recorder.writing(database, partition, payloadBytes);
  }

  void countChanges(int database, long count) {
    if (store.isDurable(database)) {
      counters.add(StoreCounter.CHANGES, count);
    }
  }

  void prepareUnrecordedChange() {
    if (undoLog != null) {
      undoLog.checkRoom();
    }
  }

  @Nullable Object author() {
    return author;
  }

  /// A note is recorded only where a listener may want it.
  @Nullable Effects prepareNote(int database, int partition, int keyLength) {
    if (!store.listeners.haveInterestIn(database, partition)) {
      return null;
    }
    if (undoLog != null) {
      undoLog.checkRoom();
      undoLog.addNothing();
    }
    return recorder.writing(database, partition, keyLength);
  }

  boolean hasExpired(long record) {
    return hasPassed(Records.deadline(record));
  }

  /// Adds a lock to those that it holds, unless that would take waiting.
  boolean tryToLock(int lock) {
    boolean isHeld = lockSet.contains(lock) || locks.tryLockBriefly(lock);
    if (isHeld) {
      lockSet.add(lock);
    }
    return isHeld;
  }

  /// Takes a lock for a moment's reading. Returns false if it is held already, and otherwise it
  /// must be [given back][#giveBack]. Only a dynamic transaction waits for it.
  boolean borrow(int lock) {
    if (lockSet.contains(lock)) {
      return false;
    } else if (isDynamic()) {
      blocking.lockInTurn(lock);
    } else if (!locks.tryLockBriefly(lock)) {
      throw new LockBusyException(lock);
    }
    return true;
  }

  void giveBack(int lock) {
    locks.unlock(lock);
  }

  /// Begins on one lock, or gives up if that is busy. For work that can be done later.
  boolean tryBeginOn(int lock) {
    locks.giveWay();
    lockSet.add(lock);
    if (tryBegin()) {
      return true;
    }
    abandon();
    return false;
  }

  /// Blocks until it holds one lock and, if `dynamic`, may go on to take others.
  void beginOn(int lock, boolean dynamic) {
    if (dynamic) {
      beginDynamic();
      lockOnDemand(lock);
    } else {
      lockSet.add(lock);
      beginWhenFree();
    }
  }

  /// For the housekeeper, which can afford only a short wait.
  boolean beginOnUnlessHeldForLong(int lock) {
    require(State.IDLE);
    lockSet.add(lock);
    if (!blocking.lockAllUnlessHeldForLong(lockSet)) {
      abandon();
      return false;
    }
    state = State.DECLARED;
    return true;
  }

  /// From here on it only repeats effects. They were judged by the rules when they were made, and
  /// come with all that follows from them.
  void onlyRepeatEffects() {
    repeatsEffects = true;
    beginReplaying();
    recorder.bypassJournal();
  }

  boolean repeatsEffects() {
    return repeatsEffects;
  }

  @Nullable UndoLog undoLog() {
    return undoLog;
  }

  Evictor evictor() {
    if (evictor == null) {
      evictor = new Evictor(this);
    }
    return evictor;
  }

  /// A view that is not yet on any collection.
  PagedItems newPagedItems() {
    return new PagedItems(workspace.blocks(), store.hasher);
  }

  private boolean isOverLimit(int database) {
    return store.groups().hasLimits && (meter.isStoreOverLimit() || meter.isOverOwnLimit(database));
  }

  private void dispose(long root) {
    pagedValues.dispose(root);
  }

  private void lockOnDemand(int lock) {
    if (state != State.DYNAMIC) {
      throw new IllegalStateException("lock " + lock + " is not held");
    }
    blocking.lockInTurn(lock);
    lockSet.add(lock);
  }

  private UndoLog requireUndoLog() {
    if (undoLog == null) {
      throw new IllegalStateException("the transaction is not undoable");
    }
    return undoLog;
  }

  private void require(State expected) {
    if (state != expected) {
      throw new IllegalStateException("the transaction is " + state + ", not " + expected);
    }
  }
}
