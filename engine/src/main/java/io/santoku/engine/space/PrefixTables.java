package io.santoku.engine.space;

import static java.lang.System.Logger.Level.WARNING;

import io.santoku.engine.Transaction;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Keeps a store's key rules, and the trees of its tables over keys, in line with the schema. Only
/// dynamic transactions use it.
final class PrefixTables {
  /// Until its transaction ends, undoing a row takes some kilobytes of the heap.
  private static final int MAX_ROWS_AT_ONCE = 5000;

  /// Where steps are an option, no more keys than this are looked at under every lock.
  private static final int MANY_KEYS = 50_000;

  private final Catalog catalog;
  private @Nullable KeyTableBuild build;

  PrefixTables(Catalog catalog) {
    this.catalog = catalog;
  }

  /// Whether it is a table over keys that has rows, and so binds its keys.
  static boolean isInForce(@Nullable Space space) {
    return space != null
        && space.isOverKeys()
        && !space.indexes().isEmpty()
        && space.hashLayout().hasDatabase;
  }

  static BoxException overlap(Space space, Space other) {
    return ErrorCode.CREATE_SPACE.with(
        space.name(),
        "its keys overlap those of '%s', which is over '%s'"
            .formatted(other.name(), other.hashLayout().prefix));
  }

  /// Once the schema has been read. A table over a database that is not durable has lost its trees,
  /// and one whose database has changed kind has them in the wrong place.
  void load(Spaces spaces) {
    boolean mayHaveHadRules = catalog.store.awaitsKeyRules() || catalog.store.isReplicated();
    if (mayHaveHadRules) {
      clearDraft(spaces);
    }
    for (Space space : inForce()) {
      if (!space.hashLayout().isDurable) {
        new RowTrees(catalog.store, space, space.id(), true).clear(spaces);
      }
      if (space.rowTrees().areEmpty(spaces)) {
        refill(spaces, space);
      }
    }
    if (mayHaveHadRules || !inForce().isEmpty()) {
      publishRules(spaces.transaction);
    }
  }

  /// Frees what a declaration that was cut short has left in the durable data.
  void clearDraft(Spaces spaces) {
    for (int slot = 0; slot <= RowTrees.DEADLINES; slot++) {
      spaces
          .primaryTree
          .open(TreeName.of(catalog.store, false, RowTrees.DRAFT_HOLDER, slot))
          .clear();
    }
  }

  /// Once the schema has been replaced whole. It gives up any declaration.
  void restoreRules(Spaces spaces) {
    if (build != null && !build.draft.layout.isDurable) {
      build.draft.trees.clear(spaces);
    }
    build = null;
    // A leader may also have to take back the mark that its predecessor left.
    if (!catalog.store.isFollower() || catalog.store.keyRules() != null || !inForce().isEmpty()) {
      publishRules(spaces.transaction);
    }
  }

  /// For a space that is being redefined, and is or was over keys. Returns whether it has dealt
  /// with the trees, so that there is nothing to convert.
  boolean redefine(Spaces spaces, @Nullable Space before, Space after) {
    KeyTableChecks.check(spaces, before, after);
    if (before == null || spaces.isDefiningKeyTable) {
      return false;
    } else if (after.indexes().isEmpty()) {
      before.rowTrees().clear(spaces);
      return false;
    } else if (!after.index(0).isNewTo(before)
        && after.hashLayout().isSameAs(before.hashLayout())) {
      return false;
    } else if (catalog.builds.containsKey(after.id())) {
      throw IndexBuild.busy(after);
    }
    before.rowTrees().clear(spaces);
    fill(spaces, after);
    return true;
  }

  /// Gives a table with empty trees its rows. The caller undoes a failure.
  void fill(Spaces spaces, Space space) {
    if (build != null && build.draft.prefix().overlaps(space.hashLayout().prefix)) {
      build.adopt(spaces, space);
      return;
    }
    var misfits = new Misfits();
    var scan = new PrefixScan(new PrefixTable(catalog, space, space.rowTrees(), misfits));
    while (scan.step(spaces)) {
      if (scan.keysUnderPrefix() > MAX_ROWS_AT_ONCE
          || (spaces.defersLongConversions && scan.keysSeen() > MANY_KEYS)) {
        spaces.deferred = space;
        throw ErrorCode.MULTISTATEMENT_TRANSACTION.with("the indexing of this many keys");
      }
    }
    misfits.requireNone(space);
  }

  boolean isBuilding() {
    return build != null;
  }

  boolean isBuilding(KeyTableBuild which) {
    return which.equals(build);
  }

  void setBuild(Spaces spaces, @Nullable KeyTableBuild next) {
    KeyTableBuild before = build;
    spaces.transaction.atomically(() -> {
      spaces.transaction.whenUndone(() -> build = before);
      build = next;
      publishRules(spaces.transaction);
    });
  }

  /// It takes every partition's lock.
  void publishRules(Transaction transaction) {
    var rules = new ArrayList<PrefixTable>();
    inForce().forEach(space -> rules.add(new PrefixTable(catalog, space, space.rowTrees(), null)));
    if (build != null) {
      rules.add(build.draft);
    }
    transaction.enforcement().setKeyRules(rules);
  }

  private List<Space> inForce() {
    return catalog.schema().spaces().stream().filter(PrefixTables::isInForce).toList();
  }

  /// For a table with empty trees. Keys that do not fit are left out, with a warning.
  void refill(Spaces spaces, Space space) {
    var misfits = new Misfits();
    var scan = new PrefixScan(new PrefixTable(catalog, space, space.rowTrees(), misfits));
    while (scan.step(spaces)) {}
    if (!misfits.isEmpty()) {
      System.getLogger(PrefixTables.class.getName())
          .log(WARNING, "Left out of table '" + space.name() + "': " + misfits.describe());
    }
  }
}
