package io.santoku.engine;

import io.santoku.engine.effect.Effects;
import io.santoku.engine.item.PagedItems;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.shard.Shard;
import io.santoku.engine.stats.Counters;
import io.santoku.engine.table.KeyTable;
import io.santoku.engine.table.Records;
import io.santoku.engine.table.TableWorkspace;
import java.util.IdentityHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One thread's way into a [Store], used for one atomic unit of work after another.
///
/// It begins in one of the ways of a [LockHolder], and ends with [#commit].
///
/// Changes take effect at once and stay, unless the transaction was [made undoable][#makeUndoable].
/// Keys are reached through an [Entry], and whole databases through [Databases].
public final class Transaction extends LockHolder implements AutoCloseable {
  /// A point that an undoable transaction can go back to, until it ends or goes back further.
  public static final class Savepoint {
    private final UndoLog.Mark changes;
    private final ChangeRecorder.Mark effects;

    private Savepoint(UndoLog.Mark changes, ChangeRecorder.Mark effects) {
      this.changes = changes;
      this.effects = effects;
    }
  }

  static {
    Inlining.allowFor(UndoLog.class, Shard.class, KeyRule.class, KeyRules.class, Capture.class);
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
  private final Expectations expectations;
  private final IdentityHashMap<Object, AutoCloseable> attachments = new IdentityHashMap<>(0);
  private @Nullable Evictor evictor;
  private @Nullable UndoLog undoLog;
  private @Nullable Object author;
  private boolean ignoresDeadlines;
  private boolean repeatsEffects;
  private boolean clockRead;
  private long nowMillis;
  private long era;

  Transaction(Store store) {
    super(store.locks);
    this.store = store;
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

  /// Throws if so many more bytes would make its [Footprint] excessive.
  public void checkGrowth(int database, long moreBytes) {
    if (meter.footprint.isExcessive(database, moreBytes) && !isReplaying()) {
      throw new MemoryExhaustedException(
          "the command, transaction or script is too large for 'maxmemory'");
    }
  }

  /// Whether it has effects that the journal may have yet to be given.
  public boolean hasChanges() {
    return recorder.hasLogged();
  }

  /// Has the [KeyListeners] told of the running transaction's commit, even if it changes nothing.
  public void involveListeners() {
    recorder.involveListeners();
  }

  /// For a transaction that cannot be finished or undone, in a store that is about to close. Its
  /// changes are never logged, and the store is never saved or changed again.
  public void disown(String reason) {
    store.spoiledBy = reason;
    recorder.disown();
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
      clockRead = isRunning();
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
    if (!isRunning()) {
      throw new IllegalStateException("no transaction is running");
    }
    try {
      if (undoLog != null) {
        undoLog.keepAll();
        undoLog = null;
      }
      return recorder.commit(this);
    } finally {
      meter.footprint.clear();
      clockRead = false;
      era++;
      release();
    }
  }

  /// Runs an action in an [exclusive][#beginExclusive] transaction of its own.
  public void runExclusively(Runnable action) {
    beginExclusive();
    try {
      action.run();
    } finally {
      commit();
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
    hold(Partitions.lockOf(database, partition));
    recorder.reading(database, partition);
    return store.database(database);
  }

  /// Everything about a change that can fail, short of its own allocations.
  @Nullable Effects prepareChange(int database, int partition, long payloadBytes) {
    if (undoLog != null) {
      undoLog.checkRoom();
    }
    countChanges(database, 1);
    Effects effects = recorder.writing(database, partition, payloadBytes);
    if (effects != null || undoLog != null) {
      meter.footprint.writtenBytes += payloadBytes;
    }
    return effects;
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

  private UndoLog requireUndoLog() {
    if (undoLog == null) {
      throw new IllegalStateException("the transaction is not undoable");
    }
    return undoLog;
  }
}
