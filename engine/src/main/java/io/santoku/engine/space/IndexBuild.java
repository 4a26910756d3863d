package io.santoku.engine.space;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Fills a secondary index a few tuples at a time, each step in a dynamic transaction of its own,
/// so that a large space holds nobody up. Meanwhile, writers keep the part that is done up to date.
///
/// When it is complete, writing its row to `_index` adopts it. Whatever happens, [#close] it.
public final class IndexBuild {
  private static final int TUPLES_PER_STEP = 256;

  private final Space space;
  private final Index index;
  private final TupleFormat format;

  // Guarded by the space's lock.
  private byte[] nextKey = ByteTree.NOTHING;
  private boolean isComplete;
  private @Nullable BoxException failure;

  private IndexBuild(Space space, Index index) {
    this.space = space;
    this.index = index;
    this.format = new TupleFormat(0, List.of(), List.of(index));
  }

  /// Begins the index that a row for `_index` describes.
  public static IndexBuild begin(Spaces spaces, byte[] tuple) {
    Space system = spaces.schema().space(SystemSpaces.INDEX);
    spaces.access().checkWrite(system);
    system.format().check(tuple);
    Row row = Row.of(tuple);
    spaces.access().checkSchemaChange(system, null, row);
    Space space = spaces.schema().space(row.id(0));
    var build = new IndexBuild(space, Definitions.readIndex(spaces, space.name(), row));
    if (build.index.isPrimary()) {
      throw build.index.refuseDefinition("a primary key cannot be built in steps");
    }
    FunctionKeys.checkFunction(spaces, build.index);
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
    for (int i = 0; i < TUPLES_PER_STEP && !isComplete; i++) {
      ByteTree tuples = spaces.primaryTree.open(space.tree(0));
      isComplete = !tuples.seek(nextKey);
      if (!isComplete) {
        byte[] key = tuples.key();
        add(spaces, key, null, tuples.value());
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
    return index.functionId() != 0;
  }

  /// A write that does not fit the index goes ahead, and it is the build that fails.
  void follow(
      Spaces spaces, byte[] primaryKey, byte @Nullable [] old, byte @Nullable [] replacement) {
    try {
      if (failure == null && (isComplete || Arrays.compareUnsigned(primaryKey, nextKey) < 0)) {
        add(spaces, primaryKey, old, replacement);
      }
    } catch (BoxException misfit) {
      failure = misfit;
    }
  }

  /// Makes the entries those of an index that has just been defined, which must be this one.
  void adopt(Spaces spaces, Index defined, TreeName tree) {
    throwIfFailed();
    if (!isComplete
        || defined.id() != index.id()
        || !defined.hasEntriesOf(index)
        || !defined.parts().stream()
            .map(KeyPart::isNullable)
            .toList()
            .equals(index.parts().stream().map(KeyPart::isNullable).toList())) {
      throw busy(space);
    }
    spaces.secondaryTree.open(space.building).moveTo(spaces.primaryTree.open(tree));
    spaces.transaction.whenUndone(() -> spaces.catalog.builds.put(space.id(), this));
    spaces.catalog.builds.remove(space.id());
  }

  private void add(
      Spaces spaces, byte[] primaryKey, byte @Nullable [] old, byte @Nullable [] replacement) {
    if (replacement != null) {
      format.check(replacement);
    }
    spaces.writer.reindex(index, space.building, primaryKey, old, replacement);
  }

  private void throwIfFailed() {
    if (failure != null) {
      throw failure;
    }
  }
}
