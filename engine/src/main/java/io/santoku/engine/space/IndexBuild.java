package io.santoku.engine.space;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import java.util.Arrays;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Prepares a change of one space's schema a few tuples at a time, each step in a dynamic
/// transaction of its own, so that a large space holds nobody up. It checks the tuples against the
/// new format, and fills at most one secondary index. Meanwhile, writers keep the part that is done
/// up to date.
///
/// When it is complete, writing its row adopts it. Whatever happens, [#close] it.
public final class IndexBuild {
  private static final int TUPLES_PER_STEP = 256;
  private static final int BYTES_PER_STEP = 64 << 10;

  private final Space space;
  private final TupleFormat format;

  /// Null if the tuples need only be checked.
  private final @Nullable Index index;

  // Guarded by the space's lock.
  private byte[] nextKey = ByteTree.NOTHING;
  private boolean isComplete;
  private @Nullable BoxException failure;

  private IndexBuild(Space space, TupleFormat format, @Nullable Index index) {
    this.space = space;
    this.format = format;
    this.index = index;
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
    if (build == null
        || space.isSystem()
        || (build.index == null && build.format.acceptsAllOf(space.format()))) {
      return null;
    }
    spaces.primaryTree.open(space.tree(0));
    if (spaces.catalog.builds.putIfAbsent(space.id(), build) != null) {
      throw busy(space);
    }
    spaces.catalog.renew();
    return build;
  }

  /// Returns whether there is more to do.
  public boolean step(Spaces spaces) {
    spaces.primaryTree.open(space.tree(0));
    throwIfFailed();
    for (int i = 0, bytes = 0; i < TUPLES_PER_STEP && bytes < BYTES_PER_STEP && !isComplete; i++) {
      ByteTree tuples = spaces.primaryTree.open(space.tree(0));
      isComplete = !tuples.seek(nextKey);
      if (!isComplete) {
        byte[] key = tuples.key();
        byte[] tuple = tuples.value();
        add(spaces, key, null, tuple);
        bytes += tuple.length;
        nextKey = Arrays.copyOf(key, key.length + 1);
      }
    }
    return !isComplete;
  }

  /// Frees whatever has not been adopted.
  public void close(Spaces spaces) {
    spaces.primaryTree.open(space.tree(0));
    if (spaces.catalog.builds.remove(space.id(), this)) {
      spaces.secondaryTree.open(space.building).clear();
    }
  }

  static BoxException busy(Space space) {
    return ErrorCode.ALTER_SPACE.with(space.name(), "the space is already being modified");
  }

  boolean isFunctional() {
    return index != null && index.functionId() != 0;
  }

  Stream<Index> indexes() {
    return Stream.ofNullable(index);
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
    if (index != null) {
      spaces
          .secondaryTree
          .open(space.building)
          .moveTo(spaces.primaryTree.open(after.tree(index.id())));
    }
    spaces.transaction.whenUndone(() -> spaces.catalog.builds.put(space.id(), this));
    spaces.catalog.builds.remove(space.id());
  }

  private static @Nullable IndexBuild ofIndex(Spaces spaces, Space space, Row row) {
    Index index = Definitions.readIndex(spaces, space.name(), row);
    if (index.isPrimary()) {
      return null;
    }
    FunctionKeys.checkFunction(spaces, index);
    var indexes = new TreeMap<Integer, Index>();
    space.indexes().forEach(each -> indexes.put(each.id(), each));
    Index old = indexes.put(index.id(), index);
    var format = new TupleFormat(space.format().exactCount(), space.fields(), indexes.values());
    return new IndexBuild(space, format, old != null && index.hasEntriesOf(old) ? null : index);
  }

  private static @Nullable IndexBuild ofFormat(Spaces spaces, Space space, Row row) {
    FormatRows.check(row, ErrorCode.ALTER_SPACE);
    Space after = Definitions.read(spaces, row);
    return after.isTemporary() == space.isTemporary()
        ? new IndexBuild(space, after.format(), null)
        : null;
  }

  private boolean isReadyFor(Space after) {
    var filled = new TreeMap<Integer, Index>();
    Stream.concat(space.indexes().stream(), indexes()).forEach(each -> filled.put(each.id(), each));
    return after.isTemporary() == space.isTemporary()
        && after.format().acceptsAllOf(format)
        && after.indexes().size() == filled.size()
        && after.indexes().stream()
            .allMatch(each -> {
              Index ready = filled.get(each.id());
              return ready != null && each.hasEntriesOf(ready);
            });
  }

  private void add(
      Spaces spaces, byte[] primaryKey, byte @Nullable [] old, byte @Nullable [] replacement) {
    if (replacement != null) {
      format.check(replacement);
    }
    if (index != null) {
      spaces.writer.reindex(index, space.building, primaryKey, old, replacement);
    }
  }

  private void throwIfFailed() {
    if (failure != null) {
      throw failure;
    }
  }
}
