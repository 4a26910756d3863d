package io.santoku.engine.space;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Prepares a change of one space's schema a few tuples at a time, each step in a dynamic
/// transaction of its own, so that a large space holds nobody up. It checks the tuples against the
/// new format, and fills the indexes that are new or outdated: all of them, if the primary key is.
/// Meanwhile, writers keep the part that is done up to date.
///
/// When it is complete, writing its row adopts it. Whatever happens, [#close] it.
public final class IndexBuild implements SteppedBuild {
  private static final int TUPLES_PER_STEP = 256;
  private static final int BYTES_PER_STEP = 64 << 10;

  /// An index, and where it is filled until it is adopted.
  private record Filling(Index index, TreeName tree) {}

  private final Space space;
  private final TupleFormat format;

  /// All that the space is to have.
  private final List<Index> indexes;

  /// By rising id. Empty if the tuples need only be checked.
  private final List<Filling> fillings;

  // Guarded by the space's lock.
  private byte[] nextKey = ByteTree.NOTHING;
  private boolean isComplete;
  private @Nullable BoxException failure;

  private IndexBuild(Spaces spaces, Space space, TupleFormat format, List<Index> indexes) {
    this.space = space;
    this.format = format;
    this.indexes = indexes;
    boolean hasNewPrimaryKeys = !indexes.isEmpty() && indexes.getFirst().isNewTo(space);
    this.fillings =
        indexes.stream()
            .filter(index -> hasNewPrimaryKeys || index.isNewTo(space))
            .map(index -> new Filling(index, treeFor(spaces, space, index)))
            .toList();
  }

  /// Begins the change that a row for `_index` or `_space` describes. Returns null if that needs no
  /// look at the tuples, or is of a kind that must be [made at once][Conversion].
  public static @Nullable IndexBuild begin(Spaces spaces, int systemId, byte[] tuple) {
    Space system = spaces.schema().space(systemId);
    spaces.access().checkWrite(system);
    system.format().check(tuple);
    Row row = Row.of(tuple);
    boolean isIndex = systemId == SystemSpaces.INDEX;
    Row old =
        isIndex
            ? spaces.row(systemId, 0, row.id(0), row.id(1))
            : spaces.row(systemId, 0, row.id(0));
    spaces.access().checkSchemaChange(system, old, row);
    Space space = spaces.schema().space(row.id(0));
    IndexBuild build = isIndex ? ofIndex(spaces, space, row) : ofFormat(spaces, space, row);
    return build == null ? null : build.start(spaces);
  }

  /// As [#begin], for the change that has just been [deferred][Spaces#deferLongConversions], if
  /// any. Once it is complete, repeat the write that was refused.
  public static @Nullable IndexBuild beginDeferred(Spaces spaces) {
    Space after = spaces.deferred;
    spaces.deferred = null;
    Space space = after == null ? null : spaces.schema().find(after.id());
    return after == null || space == null
        ? null
        : new IndexBuild(spaces, space, after.format(), after.indexes()).start(spaces);
  }

  @Override
  public boolean step(Spaces spaces) {
    spaces.primaryTree.open(space.tree(0));
    spaces.checkBuildGoesOn(equals(spaces.catalog.builds.get(space.id())));
    throwIfFailed();
    for (int i = 0, bytes = 0;
        i < TUPLES_PER_STEP && bytes < BYTES_PER_STEP && !isComplete;
        i += Math.max(fillings.size(), 1)) {
      ByteTree tuples = spaces.primaryTree.open(space.tree(0));
      isComplete = !tuples.seek(nextKey);
      if (!isComplete) {
        byte[] key = tuples.key();
        byte[] tuple = spaces.tupleOf(space, tuples.value());
        if (tuple != null) {
          add(spaces, key, null, tuple);
          bytes += tuple.length;
        }
        nextKey = Arrays.copyOf(key, key.length + 1);
      }
    }
    return !isComplete;
  }

  @Override
  public void close(Spaces spaces) {
    spaces.primaryTree.open(space.tree(0));
    if (spaces.catalog.builds.remove(space.id(), this)) {
      clearLeftovers(spaces, space);
    }
  }

  /// Frees what a build has filled, even one that a crash cut short. A follower leaves that to its
  /// leader.
  static void clearLeftovers(Spaces spaces, Space space) {
    if (!space.isSystem() && (space.hasTemporaryTrees() || !spaces.catalog.store.isFollower())) {
      spaces.secondaryTree.open(space.building).clear();
      for (Index index : space.indexes()) {
        spaces.secondaryTree.open(treeFor(spaces, space, index)).clear();
      }
    }
  }

  static BoxException busy(Space space) {
    return ErrorCode.ALTER_SPACE.with(space.name(), "the space is already being modified");
  }

  boolean isFunctional() {
    return indexes().anyMatch(index -> index.functionId() != 0);
  }

  void forEachFilling(BiConsumer<Index, TreeName> action) {
    fillings.forEach(filling -> action.accept(filling.index, filling.tree));
  }

  Stream<Index> indexes() {
    return fillings.stream().map(Filling::index);
  }

  /// A write that does not fit the index goes ahead, and unless it is undone the build fails.
  void follow(
      Spaces spaces, byte[] primaryKey, byte @Nullable [] old, byte @Nullable [] replacement) {
    try {
      if (failure == null && (isComplete || Arrays.compareUnsigned(primaryKey, nextKey) < 0)) {
        add(spaces, primaryKey, old, replacement);
      }
    } catch (BoxException misfit) {
      spaces.transaction.whenUndone(() -> failure = null);
      failure = misfit;
    }
  }

  /// Takes the place of a [Conversion] to a definition, which must be the one that it prepared.
  void adopt(Spaces spaces, Space after) {
    spaces.primaryTree.open(space.tree(0));
    if (!isComplete || !isReadyFor(after)) {
      throw busy(space);
    }
    throwIfFailed();
    Conversion.clearDropped(spaces, space, after);
    for (Filling filling : fillings) {
      spaces
          .secondaryTree
          .open(filling.tree)
          .moveTo(spaces.primaryTree.open(after.tree(filling.index.id())));
    }
    spaces.transaction.whenUndone(() -> spaces.catalog.builds.put(space.id(), this));
    spaces.catalog.builds.remove(space.id());
  }

  private @Nullable IndexBuild start(Spaces spaces) {
    if (space.isOverKeys()) {
      spaces.checkKeys(space, true);
      indexes.forEach(index -> KeyTableChecks.check(index, space.hashLayout()));
      if (fillings.isEmpty() || fillings.getFirst().index.isPrimary()) {
        return null; // Its tuples would be made anew.
      }
    }
    if (space.isSystem()
        || space.indexes().isEmpty()
        || (fillings.isEmpty() && format.acceptsAllOf(space.format()))) {
      return null;
    }
    spaces.primaryTree.open(space.tree(0));
    if (spaces.catalog.builds.putIfAbsent(space.id(), this) != null) {
      throw busy(space);
    }
    spaces.catalog.renew();
    return this;
  }

  private static TreeName treeFor(Spaces spaces, Space space, Index index) {
    return space.findIndex(index.id()) == null
        ? space.building
        : TreeName.of(
            spaces.catalog.store,
            space.hasTemporaryTrees(),
            space.id(),
            TreeName.REBUILDING + index.id());
  }

  private static IndexBuild ofIndex(Spaces spaces, Space space, Row row) {
    Index index = Definitions.readIndex(spaces, space.name(), row);
    FunctionKeys.checkFunction(spaces, index);
    var indexes = new TreeMap<Integer, Index>();
    space.indexes().forEach(each -> indexes.put(each.id(), each));
    indexes.put(index.id(), index);
    var format = new TupleFormat(space.format().exactCount(), space.fields(), indexes.values());
    return new IndexBuild(spaces, space, format, List.copyOf(indexes.values()));
  }

  private static @Nullable IndexBuild ofFormat(Spaces spaces, Space space, Row row) {
    FormatRows.check(row, ErrorCode.ALTER_SPACE);
    Space after = Definitions.read(spaces, row);
    return after.isTemporary() == space.isTemporary()
        ? new IndexBuild(spaces, space, after.format(), after.indexes())
        : null;
  }

  private boolean isReadyFor(Space after) {
    return after.isTemporary() == space.isTemporary()
        && after.format().acceptsAllOf(format)
        && after.indexes().size() == indexes.size()
        && IntStream.range(0, indexes.size())
            .allMatch(i -> isReadyFor(after.indexes().get(i), indexes.get(i)));
  }

  private boolean isReadyFor(Index wanted, Index planned) {
    return wanted.id() == planned.id()
        && (indexes().anyMatch(planned::equals)
            ? wanted.hasEntriesOf(planned)
            : !wanted.isNewTo(space));
  }

  private void add(
      Spaces spaces, byte[] primaryKey, byte @Nullable [] old, byte @Nullable [] replacement) {
    if (replacement != null) {
      format.check(replacement);
    }
    byte[] oldKey = primaryKey;
    byte[] newKey = primaryKey;
    for (Filling filling : fillings) {
      Index index = filling.index;
      if (index.isPrimary()) {
        if (old != null) {
          oldKey = Keys.ofTuple(index, old);
          spaces.secondaryTree.open(filling.tree).remove(oldKey);
        }
        if (replacement != null) {
          newKey = Conversion.insertByNewKey(spaces, index, filling.tree, replacement);
        }
      } else if (Arrays.equals(oldKey, newKey)) {
        spaces.writer.reindex(index, filling.tree, newKey, old, replacement);
      } else {
        spaces.writer.reindex(index, filling.tree, oldKey, old, null);
        spaces.writer.reindex(index, filling.tree, newKey, null, replacement);
      }
    }
  }

  private void throwIfFailed() {
    if (failure != null) {
      throw failure;
    }
  }
}
