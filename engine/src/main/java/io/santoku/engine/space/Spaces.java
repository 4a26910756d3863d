package io.santoku.engine.space;

import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.Messages;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// One thread's way into a store's spaces, inside its running [Transaction].
///
/// Tuples, keys and update operations are MessagePack arrays, which the caller has found well
/// formed. A refusal is a [BoxException]. A write that throws has changed nothing.
public final class Spaces implements AutoCloseable {
  private static final int TUPLES_PER_HOLD = 256;

  final Catalog catalog;
  final Transaction transaction;
  final ByteTree primaryTree;
  final ByteTree secondaryTree;
  final TreeReaders readers;
  final SpaceWriter writer;
  final ForeseenKeys foreseen = new ForeseenKeys();
  boolean defersLongConversions;
  boolean ignoresRole;

  /// See [#changeOwnSchema].
  boolean changesOwnSchema;

  /// The definition that was last refused for that reason.
  @Nullable Space deferred;

  /// While it is set, a table over keys that gets its primary index is left empty.
  boolean isDefiningKeyTable;

  @Nullable ReadView view;
  private @Nullable HashRows hashRows;
  private final Sequences sequences;
  private SpaceAccess access = SpaceAccess.UNRESTRICTED;
  private SpaceHooks hooks = SpaceHooks.NONE;

  public Spaces(Catalog catalog, Transaction transaction) {
    this.catalog = catalog;
    this.transaction = transaction;
    this.primaryTree = new ByteTree(transaction, catalog);
    this.secondaryTree = new ByteTree(transaction, catalog);
    this.readers = new TreeReaders(this);
    this.writer = new SpaceWriter(this);
    this.sequences = new Sequences(this);
  }

  public Schema schema() {
    return catalog.schema();
  }

  public Transaction transaction() {
    return transaction;
  }

  public SpaceAccess access() {
    return access;
  }

  public void setAccess(SpaceAccess access) {
    this.access = access;
  }

  public void setHooks(SpaceHooks hooks) {
    this.hooks = hooks;
  }

  /// From here on, a change of the schema that would go through a large space at once is refused,
  /// with [ErrorCode#MULTISTATEMENT_TRANSACTION]. See [IndexBuild#beginDeferred].
  public void deferLongConversions() {
    defersLongConversions = true;
  }

  /// For a dynamic transaction. It takes the space's lock, so that no write sees it change halfway.
  public void setHasTriggers(int spaceId, boolean hasTriggers) {
    Space space = schema().find(spaceId);
    if (space != null && catalog.hasTriggers(space) != hasTriggers) {
      primaryTree.open(space.tree(0));
    }
    catalog.setHasTriggers(spaceId, hasTriggers);
  }

  /// For a check or a hook of a write: has an action run if that write is undone.
  public void whenUndone(Runnable action) {
    transaction.whenUndone(action);
  }

  /// Every request that changes a space.
  public SpaceWriter writer() {
    return writer;
  }

  public Sequences sequences() {
    return sequences;
  }

  /// `results` must not use this object.
  public void select(
      Space space,
      Index index,
      IteratorType iterator,
      byte[] key,
      long offset,
      long limit,
      Consumer<byte[]> results) {
    byte[] primaryKey = foreseen.ofSearch(index, key);
    if (primaryKey != null && iterator == IteratorType.EQ && offset == 0 && !space.isView()) {
      checkRead(space);
      checkPlace(space, index, key);
      byte[] tuple = limit > 0 ? tupleWith(space, primaryKey) : null;
      if (tuple != null) {
        results.accept(tuple);
      }
      return;
    }
    Cursor cursor = search(space, index, iterator, key);
    if (offset > 0) {
      cursor.skip(this, space, offset);
    }
    byte[] tuple;
    for (long given = 0;
        given < limit && (tuple = cursor.next(this, space, given > 0)) != null;
        given++) {
      results.accept(tuple);
    }
  }

  /// A hint that a space is about to be asked for these primary keys, or given these tuples, which
  /// need not have been checked.
  public void expect(Space space, List<byte[]> keysOrTuples, boolean areTuples) {
    expect(primaryTree, space, keysOrTuples, areTuples);
  }

  /// As [#expect], for keys that [scans][#scan] will ask for. Those have handles of their own.
  public void expectInScans(Space space, List<byte[]> keys) {
    TreeReader reader = readers.take(space.tree(0));
    expect(reader.tree, space, keys, false);
    readers.giveBack(reader);
  }

  /// Every way to read a space does this itself.
  public void checkRightToRead(Space space) {
    access.checkRead(space);
    checkKeys(space, false);
  }

  public Cursor search(Space space, Index index, IteratorType iterator, byte[] key) {
    checkRead(space);
    var cursor = new Cursor(space, index, iterator, key);
    if (iterator == IteratorType.EQ || iterator == IteratorType.REQ) {
      checkPlace(space, index, key);
    }
    return cursor;
  }

  /// By the whole key of a unique index.
  public byte @Nullable [] get(Space space, Index index, byte[] key) {
    if (view != null) {
      Keys.exact(index, key);
      holdView();
      checkRead(space);
      checkPlace(space, index, key);
      return ViewLookup.find(this, space, index, key);
    }
    checkRead(space);
    return find(space, index, key);
  }

  public long count(Space space, Index index, IteratorType iterator, byte[] key) {
    return search(space, index, iterator, key).skip(this, space, Long.MAX_VALUE);
  }

  /// For a `TREE` or `HASH` index, as is the next.
  public Scan scan(Space space, Index index, KeyRange range, boolean isDescending) {
    holdView();
    checkRead(space);
    return Scan.open(this, space, index, range, isDescending);
  }

  /// How many tuples a scan would give. It takes logarithmic time, except for a system view, and
  /// for part of a table over keys while some of its rows have expired and are yet to be deleted.
  public long count(Space space, Index index, KeyRange range) {
    if (space.isView()) {
      return countByScanning(space, index, range);
    }
    holdView();
    checkRead(space);
    EncodedRange.requireOrdered(index);
    var keys = EncodedRange.of(index, range);
    if (keys.isEmpty()) {
      return 0;
    }
    if (keys.from().length == 0 && keys.to() == null) {
      return size(space, index);
    }
    if (countExpired(space) > 0) {
      return countByScanning(space, index, range);
    }
    TreeName name = space.tree(index.id());
    ByteTree tree = primaryTree.open(name);
    long count = keys.endRank(tree) - keys.firstRank(tree);
    return view == null ? count : count + view.overlayOf(name).surplusIn(keys, tree);
  }

  /// How many entries an index has.
  public long size(Space space, Index index) {
    checkHasTuples(space);
    if (view != null) {
      return view.overlayOf(space.tree(index.id())).size;
    } else if (space.isOverKeys()) {
      checkKeys(space, false);
      catchUp(space);
      long expired = countExpired(space);
      return primaryTree.open(space.tree(0)).size() - expired;
    }
    return index.type().method.size(primaryTree.open(space.tree(index.id())));
  }

  /// The primary index's includes the tuples.
  public long memoryBytes(Space space, Index index) {
    checkHasTuples(space);
    checkKeys(space, false);
    return primaryTree.open(space.tree(index.id())).memoryBytes();
  }

  /// The rows of a system space whose key starts so, whatever the user's rights.
  public List<Row> rows(int spaceId, int indexId, Object... key) {
    holdView();
    Space space = schema().space(spaceId);
    var cursor = new Cursor(space, space.index(indexId), IteratorType.EQ, Messages.tuple(key));
    var rows = new ArrayList<Row>();
    for (byte[] tuple; (tuple = cursor.next(this, space, !rows.isEmpty())) != null; ) {
      rows.add(Row.of(tuple));
    }
    return rows;
  }

  /// For a reply that rests on the schema alone, and must be held as a read's is. It needs the lock
  /// of `_space`.
  public void dependOnSchema() {
    primaryTree.open(schema().space(SystemSpaces.SPACE).tree(0));
  }

  /// In a cluster, the number of the latest version of the schema that this store has. It needs the
  /// lock of `_schema`.
  public long clusterVersion() {
    return VersionMark.read(this).number();
  }

  /// Whether a shard's data may yet refuse a version that this store has. Meanwhile the schema
  /// takes no other change. It needs the same lock.
  public boolean awaitsVerdict() {
    return VersionMark.read(this).isOpen();
  }

  public @Nullable Row row(int spaceId, int indexId, Object... key) {
    List<Row> rows = rows(spaceId, indexId, key);
    return rows.isEmpty() ? null : rows.getFirst();
  }

  @Override
  public void close() {
    primaryTree.close();
    secondaryTree.close();
    if (hashRows != null) {
      hashRows.close();
    }
  }

  /// Runs the server's own changes, which each of a cluster's stores makes for itself.
  void changeOwnSchema(Runnable changes) {
    SpaceAccess usersAccess = access;
    boolean wasOwn = changesOwnSchema;
    access = SpaceAccess.UNRESTRICTED;
    changesOwnSchema = true;
    try {
      changes.run();
    } finally {
      access = usersAccess;
      changesOwnSchema = wasOwn;
    }
  }

  /// Takes the locks of the read view, if there is one.
  void holdView() {
    if (view != null) {
      view.hold();
    }
  }

  /// The tuple for the entry of a space's primary index that a reader is on, or null to pass it
  /// over.
  byte @Nullable [] tupleAt(Space space, TreeReader primary) {
    if (!space.isOverKeys()) {
      return primary.value();
    }
    return view == null ? tupleOf(space, primary.value()) : view.rowAt(space, primary);
  }

  /// The tuple that a value of a space's primary tree stands for, if any. It moves no handle.
  byte @Nullable [] tupleOf(Space space, byte @Nullable [] stored) {
    return stored != null && space.isOverKeys()
        ? hashRows().tupleOf(space.hashLayout(), stored)
        : stored;
  }

  /// By its encoded primary key.
  byte @Nullable [] tupleWith(Space space, byte[] primaryKey) {
    return tupleOf(space, primaryTree.open(space.tree(0)).get(primaryKey));
  }

  /// How many entries of a space's primary tree stand for no tuple.
  long countExpired(Space space) {
    if (!space.isOverKeys()) {
      return 0;
    }
    return view == null ? space.rowTrees().countExpired(this) : view.countExpired(space);
  }

  /// Before a table over keys is used, so that no field that has expired shows in it.
  void catchUp(Space space) {
    if (view == null && PrefixTables.isInForce(space)) {
      space.rowTrees().deleteExpiredFields(this);
    }
  }

  /// Throws if only another node may write to it.
  void checkRole(Space space) {
    if (isReadOnly(space)) {
      throw WriteRefusals.ofReplica(catalog.store);
    }
  }

  /// Before each step of a [SteppedBuild], which no leader but its own has kept up to date.
  void checkBuildGoesOn(boolean isRegistered) {
    checkRole(schema().space(SystemSpaces.SPACE));
    if (!isRegistered) {
      throw new BoxException(
          ErrorCode.READONLY.number(), "The build has been given up, as the leader has changed");
    }
  }

  boolean isReadOnly(Space space) {
    return catalog.store.isReadOnly(Store.SYSTEM_DATABASE)
        && !space.hasTemporaryTrees()
        && !ignoresRole;
  }

  void checkKeys(Space space, boolean writes) {
    if (space.isOverKeys()) {
      access.checkKeys(space.hashLayout().prefix, writes);
    }
  }

  HashRows hashRows() {
    if (hashRows == null) {
      hashRows = new HashRows(transaction);
    }
    return hashRows;
  }

  SpaceHooks hooks() {
    return hooks;
  }

  byte @Nullable [] find(Space space, Index index, byte[] key) {
    byte[] encoded = Keys.exact(index, key);
    byte[] tuple =
        index.isPrimary() && !space.isView()
            ? tupleWith(space, encoded)
            : new Cursor(space, index, IteratorType.EQ, key).next(this, space, false);
    if (tuple == null) {
      checkPlace(space, index, key);
    }
    return tuple;
  }

  private void expect(ByteTree handle, Space space, List<byte[]> keysOrTuples, boolean areTuples) {
    try {
      List<byte[]> keys = foreseen.foresee(space.index(0), keysOrTuples, areTuples);
      handle.open(space.tree(0)).expect(keys);
    } catch (BoxException wrong) {
      // The request itself will be told.
    }
  }

  private void checkRead(Space space) {
    checkRightToRead(space);
    checkHasTuples(space);
    catchUp(space);
  }

  private void checkHasTuples(Space space) {
    if (catalog.guard != null) {
      catalog.guard.checkRead(space);
    }
  }

  private void checkPlace(Space space, Index index, byte[] key) {
    if (catalog.guard != null) {
      catalog.guard.checkKey(space, index, key);
    }
  }

  private long countByScanning(Space space, Index index, KeyRange range) {
    long count = 0;
    for (Scan scan = scan(space, index, range, false); scan.next() != null; ) {
      if (++count % TUPLES_PER_HOLD == 0 && view != null) {
        view.letGo();
      }
    }
    return count;
  }
}
