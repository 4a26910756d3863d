package io.santoku.engine.space;

import static io.santoku.engine.table.Records.NO_DEADLINE;

import io.santoku.engine.Store;
import io.santoku.engine.lock.LockSet;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The trees of a table over keys. The primary holds [RowStub]s, and the secondary ones are as in
/// any space. One more lists the rows that have deadlines, soonest first, so that counts and unique
/// indexes can tell at once whether any has expired and is yet to be deleted. After those, it lists
/// the rows whose fields have deadlines, by the earliest.
final class RowTrees {
  /// The slot of that last tree, which no index may therefore have.
  static final int DEADLINES = 127;

  /// No space has this id. The trees of a table that is being declared do.
  static final int DRAFT_HOLDER = 0;

  /// Added to a field's deadline, so that it sorts after every key's.
  private static final long OF_FIELD = Long.MIN_VALUE;

  /// A reader deletes the expired fields of this many rows at most.
  private static final int MAX_ROWS_TO_CATCH_UP = 1024;

  @SuppressWarnings("ArrayRecordComponent") // They are never compared.
  record Stored(byte[] tuple, long deadline, long fieldDeadline) {}

  private final Space space;
  private final boolean isDraft;

  /// In the order of the space's indexes.
  private final List<TreeName> indexTrees;

  private final TreeName deadlines;

  RowTrees(Store store, Space space, int holder, boolean isDurable) {
    this.space = space;
    this.isDraft = holder == DRAFT_HOLDER;
    this.indexTrees =
        space.indexes().stream()
            .map(index -> TreeName.of(store, !isDurable, holder, index.id()))
            .toList();
    this.deadlines = TreeName.of(store, !isDurable, holder, DEADLINES);
  }

  void addLocks(LockSet locks) {
    locks.add(deadlines.lock());
  }

  /// `id` is a tuple with only the primary key, or null for none.
  boolean contain(Spaces spaces, byte @Nullable [] id) {
    ByteTree primary = primary(spaces);
    return id != null && primary.contains(Keys.ofTuple(space.index(0), id));
  }

  /// For a dynamic transaction.
  void lock(Spaces spaces) {
    primary(spaces);
  }

  boolean areEmpty(Spaces spaces) {
    return primary(spaces).size() == 0;
  }

  /// How many rows have expired, and are yet to be deleted.
  long countExpired(Spaces spaces) {
    ByteTree tree = spaces.secondaryTree.open(deadlines);
    return tree.size() == 0
        ? 0
        : tree.rankOf(deadlineKey(spaces.transaction.nowMillis(), ByteTree.NOTHING));
  }

  /// Deletes the fields that have expired, so that the rows and all their indexes agree with what
  /// commands read. If those are very many it deletes none, so a statement never sees rows change
  /// halfway. They are then as they were a moment ago, until the housekeeper has been.
  void deleteExpiredFields(Spaces spaces) {
    ByteTree tree = spaces.secondaryTree.open(deadlines);
    if (tree.size() == 0 || !spaces.catalog.store.mayDelete(space.hashLayout().prefix.database())) {
      return;
    }
    long first = tree.rankOf(fieldDeadlineKey(0, ByteTree.NOTHING));
    long end = tree.rankOf(fieldDeadlineKey(spaces.transaction.nowMillis(), ByteTree.NOTHING));
    if (end - first > MAX_ROWS_TO_CATCH_UP) {
      return;
    }
    var stubs = new ArrayList<byte[]>();
    for (long rank = first; rank < end && tree.seek(rank); rank++) {
      byte[] entry = tree.key();
      stubs.add(
          Objects.requireNonNull(
              primary(spaces).get(Arrays.copyOfRange(entry, Long.BYTES, entry.length))));
    }
    stubs.forEach(stub -> spaces.hashRows().deleteExpiredFields(space.hashLayout(), stub));
  }

  /// Throws if a unique index has the row's key already. The caller then undoes the rest.
  void follow(Spaces spaces, @Nullable Stored before, @Nullable Stored after) {
    Stored either = before == null ? after : before;
    if (either == null) {
      return;
    }
    byte[] primaryKey = Keys.ofTuple(space.index(0), either.tuple);
    byte[] old = before == null ? null : before.tuple;
    if (before != null) {
      announceChange(spaces, primaryKey, () -> before);
    }
    // To a transaction that read the clock later it has expired, so its entries may be gone.
    if (before != null
        && before.deadline != NO_DEADLINE
        && before.deadline < spaces.catalog.store.clock().millis()) {
      reindex(spaces, primaryKey, old, null);
      old = null;
    }
    reindex(spaces, primaryKey, old, after == null ? null : after.tuple);
    if (before == null || after == null || before.deadline != after.deadline) {
      replaceStub(spaces, primaryKey, before, after);
    }
    replaceFieldDeadline(
        spaces,
        primaryKey,
        before == null ? NO_DEADLINE : before.fieldDeadline,
        after == null ? NO_DEADLINE : after.fieldDeadline);
  }

  /// Gives a row that is about to change to the read views that need it.
  void announceChange(Spaces spaces, byte[] primaryKey, Supplier<Stored> row) {
    primary(spaces)
        .announceChange(
            primaryKey,
            () -> {
              Stored former = row.get();
              return RowStub.withTuple(former.tuple, former.deadline);
            });
  }

  void clear(Spaces spaces) {
    all().forEach(tree -> spaces.primaryTree.open(tree).clear());
  }

  /// As [#clear], with any index that is being built.
  void flush(Spaces spaces) {
    clear(spaces);
    IndexBuild build = build(spaces);
    if (build != null) {
      build.forEachFilling((_, tree) -> spaces.primaryTree.open(tree).clear());
    }
  }

  /// The target has as many indexes.
  void moveTo(Spaces spaces, RowTrees target) {
    List<TreeName> from = all().toList();
    List<TreeName> to = target.all().toList();
    for (int i = 0; i < from.size(); i++) {
      spaces.secondaryTree.open(from.get(i)).moveTo(spaces.primaryTree.open(to.get(i)));
    }
  }

  private void reindex(
      Spaces spaces, byte[] primaryKey, byte @Nullable [] old, byte @Nullable [] replacement) {
    IndexBuild build = build(spaces);
    if (replacement != null && countExpired(spaces) > 0) {
      for (int i = 1; i < indexTrees.size(); i++) {
        releaseIfExpired(spaces, space.indexes().get(i), indexTrees.get(i), replacement);
      }
      if (build != null) {
        build.forEachFilling((index, tree) -> releaseIfExpired(spaces, index, tree, replacement));
      }
    }
    for (int i = 1; i < indexTrees.size(); i++) {
      spaces.writer.reindex(
          space.indexes().get(i), indexTrees.get(i), primaryKey, old, replacement);
    }
    if (build != null) {
      build.follow(spaces, primaryKey, old, replacement);
    }
  }

  /// Takes a unique value from an expired row. Deleting that would need its key's lock.
  private void releaseIfExpired(Spaces spaces, Index index, TreeName name, byte[] tuple) {
    var keys = new SecondaryKeys(index, tuple);
    if (!index.isUnique() || !keys.next() || keys.hasNull()) {
      return;
    }
    ByteTree tree = spaces.secondaryTree.open(name);
    if (tree.seek(keys.key()) && KeyEncoding.startsWith(tree.key(), keys.key())) {
      byte[] entry = tree.key();
      byte[] stub = primary(spaces).get(Arrays.copyOfRange(entry, keys.key().length, entry.length));
      if (stub != null && spaces.transaction.hasPassed(RowStub.deadline(stub))) {
        tree.remove(entry);
      }
    }
  }

  private void replaceStub(
      Spaces spaces, byte[] primaryKey, @Nullable Stored before, @Nullable Stored after) {
    if (before != null && before.deadline != NO_DEADLINE) {
      spaces.secondaryTree.open(deadlines).remove(deadlineKey(before.deadline, primaryKey));
    }
    if (after == null) {
      primary(spaces).remove(primaryKey);
      return;
    }
    if (after.deadline != NO_DEADLINE) {
      spaces
          .secondaryTree
          .open(deadlines)
          .put(deadlineKey(after.deadline, primaryKey), ByteTree.NOTHING);
    }
    primary(spaces).put(primaryKey, RowStub.of(after.tuple, after.deadline));
  }

  private void replaceFieldDeadline(Spaces spaces, byte[] primaryKey, long before, long after) {
    if (before == after) {
      return;
    }
    ByteTree tree = spaces.secondaryTree.open(deadlines);
    if (before != NO_DEADLINE) {
      tree.remove(fieldDeadlineKey(before, primaryKey));
    }
    if (after != NO_DEADLINE) {
      tree.put(fieldDeadlineKey(after, primaryKey), ByteTree.NOTHING);
    }
  }

  private @Nullable IndexBuild build(Spaces spaces) {
    return isDraft ? null : spaces.catalog.builds.get(space.id());
  }

  private ByteTree primary(Spaces spaces) {
    return spaces.primaryTree.open(indexTrees.getFirst());
  }

  private Stream<TreeName> all() {
    return Stream.concat(indexTrees.stream(), Stream.of(deadlines));
  }

  private static byte[] deadlineKey(long millis, byte[] primaryKey) {
    return numbered(Math.max(millis, 0), primaryKey);
  }

  private static byte[] fieldDeadlineKey(long millis, byte[] primaryKey) {
    return numbered(OF_FIELD + Math.max(millis, 0), primaryKey);
  }

  private static byte[] numbered(long number, byte[] primaryKey) {
    return ByteBuffer.allocate(Long.BYTES + primaryKey.length)
        .putLong(number)
        .put(primaryKey)
        .array();
  }
}
