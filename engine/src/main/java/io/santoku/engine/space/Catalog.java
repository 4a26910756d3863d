package io.santoku.engine.space;

import io.santoku.engine.Role;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.lock.LockSet;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.shard.Shard;
import io.santoku.engine.tuple.ErrorCode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// What all threads share of a store's spaces. Thread-safe.
///
/// The system spaces hold the schema, and [Schema] is what they come to. It is replaced as soon as
/// one of them is written to, by a transaction that holds the lock of the space concerned. So a
/// declared transaction takes [its locks][#addLocks] by one schema, and may go on if that is [still
/// current][#isCurrent].
public final class Catalog {
  final Store store;
  final Allocator allocator;
  final Collations collations = new Collations();
  final PrefixTables prefixTables = new PrefixTables(this);
  final TreeTraffic traffic = new TreeTraffic();

  /// Null outside a cluster.
  final @Nullable ShardGuard guard;

  /// Null but in a cluster's home store.
  final @Nullable VersionLog versions;

  /// By space id. Each is guarded by its space's lock.
  final Map<Integer, IndexBuild> builds = new ConcurrentHashMap<>();

  /// The last values of sequences whose draws were undone, by id: none is given out twice.
  final Map<Integer, Long> undoneDraws = new ConcurrentHashMap<>();

  private final Set<Integer> spacesWithTriggers = ConcurrentHashMap.newKeySet();
  private final AtomicInteger lastVersion =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(1, 1 << 30));
  private final AtomicBoolean isLoaded = new AtomicBoolean();
  private volatile Schema schema;
  private volatile @Nullable SqlDialect dialect;
  private volatile Consumer<Spaces> dependent = _ -> {};
  private volatile boolean awaitsTriggers;
  private volatile int maxTupleBytes = 1 << 20;

  /// It knows only the system spaces until it is [loaded][#load].
  public Catalog(Store store, Allocator allocator) {
    this.store = store;
    this.allocator = allocator;
    Shard shard = store.shard();
    this.guard = shard == null ? null : new ShardGuard(shard);
    this.versions = shard != null && shard.isHome() ? new VersionLog() : null;
    this.schema =
        new Schema(
            nextVersion(),
            SystemDefinition.spacesOf(store, /* withViews= */ false),
            new CollationList(collations, List.of()));
  }

  /// Reads the schema of a store that has been recovered, first writing the system spaces' own rows
  /// if it has none and is no follower. It blocks. From then on, tuples expire.
  public void load() {
    try (Transaction transaction = store.newTransaction();
        var spaces = new Spaces(this, transaction)) {
      transaction.beginDynamic();
      try {
        load(spaces);
      } finally {
        transaction.commit();
      }
    }
  }

  /// As [#load()], in a running dynamic transaction, which must not undo it.
  public void load(Spaces spaces) {
    var mirror = new CatalogMirror(this);
    if (!store.isFollower()) {
      loadAsOwner(spaces);
    } else if (store.role() != Role.REBUILDING) {
      mirror.followSchema(spaces);
    }
    store.keyRulesRestored();
    if (!isLoaded.getAndSet(true)) {
      store.addChore(transaction -> new TupleExpiry(this, transaction));
      store.addMirror(mirror);
    }
  }

  /// Has something that is derived from the system spaces read them, in a dynamic transaction: at
  /// the end of [#load], after another node has changed them, and when this one begins to lead.
  public void setDependent(Consumer<Spaces> reader) {
    dependent = reader;
  }

  /// Whether the system spaces have their own rows. A new replica set's first leader writes those.
  public boolean isFilled() {
    return schema.find(SystemSpaces.SPACE_VIEW) != null;
  }

  /// Call it on the thread of a transaction that has just committed. In a cluster's home store, the
  /// result completes when every shard has what that did to the schema. It fails with a
  /// `BoxException` if a shard has refused that, or if the outcome is unknown. Null if there is
  /// nothing to wait for.
  ///
  /// The application does this itself, for all that runs on its thread.
  public @Nullable CompletableFuture<?> adoptionAfter(Transaction transaction) {
    return adoptionAfter(transaction, false);
  }

  /// One who `isPatient` goes on waiting while a shard does not answer.
  public @Nullable CompletableFuture<?> adoptionAfter(Transaction transaction, boolean isPatient) {
    return versions == null ? null : versions.adoptions.after(transaction, isPatient);
  }

  /// Whether the store is a shard's, whose schema only follows the home store's.
  public boolean isOfShard() {
    return guard != null && versions == null;
  }

  /// While it is set, any space may be about to get triggers, so every write goes to the
  /// application. Set it before the store is served.
  public void setAwaitsTriggers(boolean awaits) {
    awaitsTriggers = awaits;
  }

  public Store store() {
    return store;
  }

  public Schema schema() {
    return schema;
  }

  @SuppressWarnings("ReferenceEquality")
  public boolean isCurrent(Schema used) {
    return schema == used;
  }

  /// Declares the locks for a request to one space, which need not exist.
  public void addLocks(Schema used, long spaceId, boolean writes, LockSet locks) {
    Space space = used.find(spaceId);
    (space == null ? used.space(SystemSpaces.SPACE) : space).addLocks(locks);
    if (space != null && writes && space.autoIncrement() != null) {
      used.space(SystemSpaces.SEQUENCE).addLocks(locks);
      used.space(SystemSpaces.SEQUENCE_DATA).addLocks(locks);
    }
  }

  /// Whether a write to it needs a dynamic transaction, and [SpaceHooks]. Ask again under its lock.
  public boolean needsApplication(Space space) {
    return space.isSystem() || space.isOverKeys() || runsLua(space);
  }

  /// Whether a write to it calls [SpaceHooks].
  public boolean runsLua(Space space) {
    IndexBuild build = builds.isEmpty() ? null : builds.get(space.id());
    return space.hasFunctionalIndex()
        || awaitsTriggers
        || hasTriggers(space)
        || (build != null && build.isFunctional());
  }

  void setHasTriggers(int spaceId, boolean hasTriggers) {
    if (hasTriggers) {
      spacesWithTriggers.add(spaceId);
    } else {
      spacesWithTriggers.remove(spaceId);
    }
  }

  /// Before it is [loaded][#load]. Without one, whatever involves SQL is refused, down to a write
  /// to a space that has a check.
  public void setDialect(SqlDialect dialect) {
    this.dialect = dialect;
  }

  SqlDialect dialect() {
    SqlDialect present = dialect;
    if (present == null) {
      throw ErrorCode.UNSUPPORTED.with("This server", "SQL");
    }
    return present;
  }

  public void setMaxTupleBytes(int maxTupleBytes) {
    this.maxTupleBytes = maxTupleBytes;
  }

  int maxTupleBytes() {
    return maxTupleBytes;
  }

  boolean hasTriggers(Space space) {
    return !spacesWithTriggers.isEmpty() && spacesWithTriggers.contains(space.id());
  }

  /// Replaces a space, or with null removes it, unless the transaction is undone. It must be
  /// dynamic.
  void publish(int spaceId, @Nullable Space space, Transaction transaction) {
    Space before = schema.find(spaceId);
    transaction.whenUndone(() -> schema = schema.with(nextVersion(), spaceId, before));
    schema = schema.with(nextVersion(), spaceId, space);
    if (PrefixTables.isInForce(before) || PrefixTables.isInForce(space)) {
      prefixTables.publishRules(transaction);
    }
  }

  /// Likewise for the collations.
  void publish(CollationList list, Transaction transaction) {
    CollationList before = schema.collations();
    transaction.whenUndone(() -> schema = schema.with(nextVersion(), before));
    schema = schema.with(nextVersion(), list);
  }

  /// Makes every declared transaction choose its locks again. For a dynamic transaction.
  void renew() {
    schema = schema.with(nextVersion(), SystemSpaces.SPACE, schema.find(SystemSpaces.SPACE));
  }

  /// Replaces the whole schema with what the system spaces say. For a dynamic transaction.
  void reread(Spaces spaces) {
    Map<Integer, Space> read = new HashMap<>();
    for (Row row : spaces.rows(SystemSpaces.SPACE, 0)) {
      // Nothing can change a system space's definition, so once is enough to read that.
      Space known = isFilled() ? schema.find(row.id(0)) : null;
      Space space = known != null && known.isSystem() ? known : Definitions.read(spaces, row);
      spaces.primaryTree.open(space.tree(0));
      read.put(space.id(), space);
    }
    schema =
        new Schema(
            nextVersion(),
            read.isEmpty() ? SystemDefinition.spacesOf(store, /* withViews= */ false) : read,
            CollationList.read(spaces));
  }

  void tellDependent(Spaces spaces) {
    if (guard != null) {
      guard.fenced = VersionMark.read(spaces).fenced();
    }
    spaces.changeOwnSchema(() -> dependent.accept(spaces));
  }

  /// Not the writer's, if the transaction has one: no user's rights, hooks or observer bear on it.
  Spaces ownSpaces(Transaction transaction) {
    return transaction.attachment(this, Spaces.class, () -> new Spaces(this, transaction));
  }

  /// Even while `REPLICAOF` refuses clients' writes, the system spaces are this server's own.
  private void loadAsOwner(Spaces spaces) {
    spaces.ignoresRole = true;
    try {
      if (FirstRows.writeIfAbsent(spaces)) {
        schema =
            new Schema(
                nextVersion(),
                SystemDefinition.spacesOf(store, /* withViews= */ true),
                new CollationList(collations, FirstRows.COLLATIONS));
      } else {
        reread(spaces);
      }
      schema.spaces().forEach(space -> IndexBuild.clearLeftovers(spaces, space));
      Collations.rebuildOutdated(spaces);
      prefixTables.load(spaces);
      tellDependent(spaces);
    } finally {
      spaces.ignoresRole = false;
    }
  }

  private int nextVersion() {
    return lastVersion.incrementAndGet();
  }
}
