package io.santoku.engine;

import io.santoku.engine.effect.Effects;
import io.santoku.engine.effect.Journal;
import io.santoku.engine.eviction.AccessStamps;
import io.santoku.engine.eviction.MemoryPolicy;
import io.santoku.engine.item.Encodings;
import io.santoku.engine.lock.PartitionLocks;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.KeyHasher;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.shard.Shard;
import io.santoku.engine.stats.Counters;
import io.santoku.engine.table.KeyTable;
import io.santoku.engine.table.Records;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// One keyspace: numbered databases, cut across into partitions that each have a lock.
///
/// All access to the data is through a [Transaction]. A store has no thread of its own, and an
/// empty one holds no off-heap memory. Its public methods are thread-safe.
public final class Store {
  /// Holds the server's own data, as durably as any other, and is not among [#databaseCount]. It is
  /// never evicted from, its keys are in no count, and no listener is told of them. Its memory does
  /// count.
  public static final int SYSTEM_DATABASE = -1;

  /// As [#SYSTEM_DATABASE], but nothing in it ever reaches the disk.
  public static final int TEMPORARY_DATABASE = -2;

  static final int LOWEST_DATABASE = Effects.LOWEST_DATABASE;

  private static final long SHARD_IDLE_THREAD_NANOS = 30_000_000_000L;

  final Allocator allocator;
  final KeyHasher hasher;
  final PartitionLocks locks = new PartitionLocks();
  final KeyListeners listeners = new KeyListeners();
  final Watches watches = new Watches(listeners);
  final Garbage garbage = new Garbage();
  final Queue<Function<Transaction, Chore>> newChores = new ConcurrentLinkedQueue<>();
  final Versions versions;
  final Succession succession = new Succession(this);

  /// See [Transaction#disown].
  volatile @Nullable String spoiledBy;

  final AtomicLong usedBytes = new AtomicLong();
  final @Nullable Positions positions;

  /// It changes only under every lock.
  volatile @Nullable Capture capture;

  /// Null while there are none. It changes only under the lock of every partition.
  volatile @Nullable KeyRules keyRules;

  /// By [#indexOf]. An element changes only under all its locks.
  private final Database[] databases;

  /// By [#indexOf].
  private final boolean[] isDurable;

  private final List<Integer> nonDurable;
  private final InstantSource clock;
  private final @Nullable Shard shard;
  private final Lock captureLock = new ReentrantLock();
  private final Counters<StoreCounter> counters = new Counters<>(StoreCounter.class);
  private final AtomicLong peakBytes = new AtomicLong();

  private volatile Encodings encodings = Encodings.DEFAULT;
  private volatile EvictionGroups groups;
  private volatile long stampSeconds;
  private volatile boolean loading;
  private volatile @Nullable String outOfService;
  private volatile boolean awaitsKeyRules;
  private volatile boolean holdsDeletions;
  private volatile boolean awaitsCompaction;

  Store(
      Allocator allocator,
      KeyHasher hasher,
      InstantSource clock,
      int databaseCount,
      Set<Integer> nonDurable,
      @Nullable Journal journal,
      @Nullable Shard shard) {
    this.shard = shard;
    this.allocator = allocator;
    this.hasher = hasher;
    this.clock = clock;
    this.databases = new Database[indexOf(databaseCount)];
    Arrays.setAll(databases, _ -> new Database(allocator));
    this.nonDurable = nonDurable.stream().sorted().toList();
    this.isDurable = new boolean[databases.length];
    Arrays.fill(isDurable, true);
    isDurable[indexOf(TEMPORARY_DATABASE)] = false;
    for (int number : nonDurable) {
      isDurable[indexOf(Objects.checkIndex(number, databaseCount))] = false;
    }
    this.positions = journal == null ? null : new Positions(journal, databaseCount);
    this.versions = new Versions(isReplicated());
    this.stampSeconds = clock.millis() / 1000;
    this.groups = new EvictionGroups(this, MemoryPolicy.UNLIMITED, stampSeconds, null);
    listeners.add(watches);
    succession.mirrors.add(watches);
  }

  /// Has the housekeeper make a chore, with a transaction to use, and work on it from then on.
  public void addChore(Function<Transaction, Chore> maker) {
    newChores.add(maker);
  }

  /// A transaction for one thread to use again and again. Close it before the engine.
  public Transaction newTransaction() {
    return new Transaction(this);
  }

  /// Null outside a cluster.
  public @Nullable Shard shard() {
    return shard;
  }

  /// How long a thread that serves only this store should wait for work before it ends. That is for
  /// ever, unless it is one of a node's many shards.
  public long idleThreadNanos() {
    return shard == null || shard.isHome() ? Long.MAX_VALUE : SHARD_IDLE_THREAD_NANOS;
  }

  public Allocator allocator() {
    return allocator;
  }

  public long hash(long key, int keyLength) {
    return hasher.hash(key, keyLength);
  }

  /// How many databases clients have. They are numbered from 0.
  public int databaseCount() {
    return databases.length + LOWEST_DATABASE;
  }

  /// Whether the journal and snapshots get a database's changes. That goes with the number, and
  /// never changes.
  public boolean isDurable(int database) {
    return isDurable[indexOf(database)];
  }

  /// In rising order.
  public List<Integer> nonDurableDatabases() {
    return nonDurable;
  }

  public KeyListeners listeners() {
    return listeners;
  }

  public InstantSource clock() {
    return clock;
  }

  public @Nullable Journal journal() {
    return positions == null ? null : positions.journal;
  }

  /// While the store is being filled from disk, nothing expires or is evicted, and doors must keep
  /// clients from its data.
  public boolean isLoading() {
    return loading || role() == Role.REBUILDING || outOfService != null;
  }

  /// Why it counts as [loading][#isLoading] although it is not, or null.
  public @Nullable String outOfService() {
    return outOfService;
  }

  /// For a store that is in no replica set yet, or no longer.
  public void setOutOfService(@Nullable String reason) {
    if (!Objects.equals(reason, outOfService)) {
      outOfService = reason;
    }
  }

  public Role role() {
    return succession.role();
  }

  /// Whether it is one of a replica set's, in whatever role.
  public boolean isReplicated() {
    return positions != null && positions.journal.isReplicated();
  }

  /// Whether it is one of a replica set's, and does not lead. Not even the server's own upkeep may
  /// then write to a durable database.
  public boolean isFollower() {
    return role() != Role.PRIMARY && isReplicated();
  }

  /// Whether only another node may change a database.
  public boolean isReadOnly(int database) {
    return role() != Role.PRIMARY && isDurable(database);
  }

  /// For one thread at a time. A transaction that was admitted under the old role still commits.
  public void setRole(Role next) {
    succession.changeTo(next);
  }

  public void addMirror(Mirror mirror) {
    succession.mirrors.add(mirror);
  }

  /// Deletes the keys whose deadlines have passed, without waiting for the housekeeper. It blocks.
  public void expireDueKeys() {
    try (Transaction transaction = newTransaction();
        var expirer = new Expirer(transaction)) {
      expirer.emptyDueTables(clock.millis());
      transaction.reportMemory();
    }
  }

  /// Whoever [captures][Capture] the store, or replaces its data, holds this meanwhile.
  public Lock captureLock() {
    return captureLock;
  }

  public void setLoading(boolean loading) {
    this.loading = loading;
  }

  /// Ends the loading, unless the data was saved under [KeyRules]. The store then [awaits
  /// them][#awaitsKeyRules].
  public void finishRecovery() {
    awaitsKeyRules = KeyRuleMarker.isIn(this);
    loading = awaitsKeyRules;
  }

  /// Whether it is still loading only because its rules have yet to be
  /// [restored][#keyRulesRestored].
  public boolean awaitsKeyRules() {
    return awaitsKeyRules;
  }

  public void keyRulesRestored() {
    if (awaitsKeyRules) {
      awaitsKeyRules = false;
      loading = false;
    }
  }

  public @Nullable KeyRules keyRules() {
    return keyRules;
  }

  /// While it holds them, the store deletes nothing by itself: expired keys are only hidden.
  public void setHoldsDeletions(boolean holdsDeletions) {
    this.holdsDeletions = holdsDeletions;
  }

  /// Why a write could not be made safe, or null. Doors refuse writes meanwhile.
  public @Nullable String writeFailure() {
    return role() == Role.PRIMARY ? diskFailure() : "this node is a replica";
  }

  /// As [#writeFailure()], for a caller that [minds the role][#isReadOnly] by itself.
  public @Nullable String diskFailure() {
    return positions == null || spoiledBy != null ? spoiledBy : positions.journal.failure();
  }

  /// As [#writeFailure()], for a write to one database alone.
  public @Nullable String writeFailure(int database) {
    return isDurable(database) ? writeFailure() : spoiledBy;
  }

  /// Why the data in memory must not be saved, or null.
  public @Nullable String spoiledBy() {
    return spoiledBy;
  }

  /// Whether the disk, or compaction, has fallen behind. Doors make writes wait meanwhile.
  public boolean isBacklogged() {
    Capture current = capture;
    return awaitsCompaction
        || (positions != null && positions.journal.isBacklogged())
        || (current != null && current.isBacklogged());
  }

  /// As [#isBacklogged()], for a write to one database alone.
  public boolean isBacklogged(int database) {
    return isDurable(database) ? isBacklogged() : awaitsCompaction;
  }

  /// A recent count, over all of the clients' databases.
  public long keyCount() {
    return Arrays.stream(databases)
        .skip(indexOf(0))
        .mapToLong(database -> database.sum(KeyTable::size))
        .sum();
  }

  public Counters<StoreCounter> counters() {
    return counters;
  }

  public MemoryPolicy memoryPolicy() {
    return groups.policy;
  }

  public synchronized void setMemoryPolicy(MemoryPolicy policy) {
    groups = new EvictionGroups(this, policy, stampSeconds, groups);
  }

  public Encodings encodings() {
    return encodings;
  }

  /// Values that exist keep their form until they outgrow it.
  public void setEncodings(Encodings encodings) {
    this.encodings = encodings;
  }

  /// The memory of all keys, values and tables: the figure that the policy limits.
  public long usedBytes() {
    // A flush can subtract bytes that another thread is yet to report.
    return Math.max(usedBytes.get(), 0);
  }

  /// The highest [#usedBytes] seen, which is looked at many times a second.
  public long peakBytes() {
    return peakBytes.accumulateAndGet(usedBytes(), Math::max);
  }

  /// Flushed keys and deleted large collections whose memory is still to be freed.
  public long keysAwaitingRelease() {
    return garbage.keys();
  }

  public int watchedKeys() {
    return watches.size();
  }

  public DatabaseSummary summary(int databaseNumber) {
    Database database = database(databaseNumber);
    long withDeadline = database.sum(KeyTable::deadlineCount);
    long timeToLive = 0;
    if (withDeadline > 0) {
      // Deadlines are summed in whole seconds, which on average loses half of one.
      long average = database.sum(KeyTable::deadlineSumSeconds) / withDeadline * 1000 + 500;
      timeToLive = Math.max(average - clock.millis(), 0);
    }
    return new DatabaseSummary(
        database.sum(KeyTable::size), withDeadline, timeToLive, database.usedBytes.get());
  }

  /// A database's place among all of them, the system's included.
  static int indexOf(int databaseNumber) {
    return databaseNumber - LOWEST_DATABASE;
  }

  Database database(int number) {
    return databases[indexOf(number)];
  }

  /// Under all of that database's locks.
  void replace(int number, Database database) {
    databases[indexOf(number)] = database;
  }

  /// A copy, by [#indexOf].
  Database[] allDatabases() {
    return databases.clone();
  }

  /// Whether keys and fields may be expired or evicted now. If not, the expired are only hidden.
  public boolean mayDelete(int database) {
    return !loading && !holdsDeletions && writeFailure(database) == null;
  }

  /// Whether anything may be expired or evicted now, by work that can wait for the disk to catch
  /// up.
  public boolean mayDeleteInBackground(int database) {
    return mayDelete(database) && !isBacklogged(database);
  }

  /// Under the key's lock.
  @Nullable KeyRule ruleOf(int database, Slice key) {
    KeyRules rules = keyRules;
    return rules == null ? null : rules.find(database, key);
  }

  @Nullable KeyRule ruleOf(int database, long record) {
    return keyRules == null
        ? null
        : ruleOf(database, new Slice().wrap(Records.key(record), Records.keyLength(record)));
  }

  List<KeyRule> rulesIn(int database) {
    KeyRules rules = keyRules;
    return rules == null ? List.of() : rules.in(database);
  }

  /// The table of a locked partition, made if need be.
  KeyTable table(int databaseNumber, int partition) {
    Database database = database(databaseNumber);
    KeyTable table = database.tables[partition];
    if (table == null) {
      table = new KeyTable(hasher, database.directory, partition);
      database.tables[partition] = table;
    }
    return table;
  }

  /// Disposes of a flushed database, under all its locks.
  void discard(Database flushed) {
    Capture current = capture;
    if (current == null || !current.keeps(flushed)) {
      garbage.add(flushed);
    }
  }

  void setAwaitsCompaction(boolean awaits) {
    if (awaitsCompaction != awaits) {
      awaitsCompaction = awaits;
    }
  }

  EvictionGroups groups() {
    return groups;
  }

  AccessStamps stamps(int database) {
    return groups.of(database).stamps();
  }

  long stampSeconds() {
    return stampSeconds;
  }

  /// Returns the time in seconds, which stamps now use.
  synchronized long advanceStamps() {
    long seconds = clock.millis() / 1000;
    long step = seconds - stampSeconds;
    // A short step back is waited out: stamps from the future would read as the oldest of all.
    if (step > 0 || step <= -AccessStamps.AGEING_INTERVAL_SECONDS) {
      stampSeconds = seconds;
      groups.setSeconds(seconds);
    }
    return stampSeconds;
  }
}
