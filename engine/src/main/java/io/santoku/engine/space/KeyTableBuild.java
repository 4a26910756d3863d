package io.santoku.engine.space;

import io.santoku.engine.Transaction;
import io.santoku.engine.tuple.ErrorCode;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Declares a table over keys, and indexes the keys that are there already.
///
/// `definition` writes all the table's rows to the system spaces: the space, its indexes and its
/// checks. Inside a transaction, [#declare] does everything at once, for a few thousand keys at
/// most. Otherwise, with a dynamic transaction for each call:
///
///     var build = KeyTableBuild.begin(spaces, definition);
///     while (build.step(spaces)) {}
///     KeyTableBuild.declare(spaces, definition);
///     build.close(spaces); // Whatever happens.
///
/// Until then there is no such table, only trees that belong to no space. Writers keep those
/// current, and are not refused: a write that does not fit makes the build fail.
public final class KeyTableBuild implements SteppedBuild {
  final PrefixTable draft;

  // Guarded by the draft's lock.
  private final Misfits misfits = new Misfits();
  private final PrefixScan scan;

  private KeyTableBuild(Catalog catalog, Space space) {
    var trees =
        new RowTrees(catalog.store, space, RowTrees.DRAFT_HOLDER, space.hashLayout().isDurable);
    this.draft = new PrefixTable(catalog, space, trees, misfits);
    this.scan = new PrefixScan(draft);
  }

  /// It runs `definition` to learn what that comes to, and undoes it.
  public static KeyTableBuild begin(Spaces spaces, Runnable definition) {
    Transaction.Savepoint before = spaces.transaction.makeUndoable();
    Space space;
    try {
      space = define(spaces, definition);
    } finally {
      spaces.transaction.rollBackTo(before);
    }
    return start(spaces, space);
  }

  /// Runs `definition`, and gives the table the trees of a complete build, or else fills them. If
  /// it throws, it has changed nothing.
  public static void declare(Spaces spaces, Runnable definition) {
    spaces.transaction.atomically(
        () -> spaces.catalog.prefixTables.fill(spaces, define(spaces, definition)));
  }

  @Override
  public boolean step(Spaces spaces) {
    spaces.checkBuildGoesOn(spaces.catalog.prefixTables.isBuilding(this));
    if (scan.step(spaces)) {
      return true;
    }
    requireFit(spaces);
    return false;
  }

  @Override
  public void close(Spaces spaces) {
    if (spaces.catalog.prefixTables.isBuilding(this)) {
      spaces.catalog.prefixTables.setBuild(spaces, null);
      if (!draft.layout.isDurable || !spaces.catalog.store.isFollower()) {
        draft.trees.clear(spaces);
      }
    }
  }

  static @Nullable KeyTableBuild beginDeferred(Spaces spaces) {
    Space after = spaces.deferred;
    Space before = after == null ? null : spaces.schema().find(after.id());
    if (after == null || before == null || !after.isOverKeys() || !before.indexes().isEmpty()) {
      return null;
    }
    spaces.deferred = null;
    return start(spaces, after);
  }

  /// Hands its trees to a table whose definition must be the one that it has prepared.
  void adopt(Spaces spaces, Space space) {
    if (!scan.isComplete() || !isReadyFor(space)) {
      throw PrefixTables.overlap(space, draft.space);
    }
    requireFit(spaces);
    draft.trees.moveTo(spaces, space.rowTrees());
    spaces.catalog.prefixTables.setBuild(spaces, null);
  }

  private static KeyTableBuild start(Spaces spaces, Space space) {
    spaces.checkRole(spaces.schema().space(SystemSpaces.SPACE));
    var build = new KeyTableBuild(spaces.catalog, space);
    if (spaces.catalog.prefixTables.isBuilding()) {
      throw ErrorCode.CREATE_SPACE.with(space.name(), "another table over keys is being declared");
    }
    build.draft.trees.clear(spaces);
    spaces.catalog.prefixTables.setBuild(spaces, build);
    return build;
  }

  private static Space define(Spaces spaces, Runnable definition) {
    Schema before = spaces.schema();
    spaces.isDefiningKeyTable = true;
    try {
      definition.run();
    } finally {
      spaces.isDefiningKeyTable = false;
    }
    return spaces.schema().spaces().stream()
        .filter(space -> before.find(space.id()) == null && PrefixTables.isInForce(space))
        .findAny()
        .orElseThrow(() -> new IllegalArgumentException("no table over keys has been defined"));
  }

  private void requireFit(Spaces spaces) {
    draft.trees.lock(spaces);
    misfits.requireNone(draft.space);
  }

  private boolean isReadyFor(Space space) {
    Space prepared = draft.space;
    return space.hashLayout().isSameAs(draft.layout)
        && space.format().acceptsAllOf(prepared.format())
        && prepared.checks().containsAll(space.checks())
        && space.indexes().size() == prepared.indexes().size()
        && IntStream.range(0, space.indexes().size())
            .allMatch(i -> space.indexes().get(i).hasEntriesOf(prepared.indexes().get(i)));
  }
}
