package io.santoku.engine.space;

import static java.lang.System.Logger.Level.WARNING;

import io.santoku.engine.Mirror;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.EffectReader;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.tuple.BoxException;
import org.jspecify.annotations.Nullable;

/// Keeps a follower's [Catalog] in step with the trees that its leader changes.
///
/// The leader has checked each change and sends every index, so the schema need only be read again.
/// What is left is *local* trees: those of temporary spaces, and of tables over a database that is
/// not durable. Each node has its own, and must bring them into line itself.
final class CatalogMirror implements Mirror {
  private static final System.Logger LOG = System.getLogger(CatalogMirror.class.getName());

  private final Catalog catalog;

  /// By the record that is being applied.
  private boolean isSchemaChanged;

  CatalogMirror(Catalog catalog) {
    this.catalog = catalog;
  }

  @Override
  public void applying(EffectReader effect, Transaction transaction) {
    announce(effect, effect.key(), transaction);
    if (effect.kind().hasSecondDatabase()) {
      announce(effect, effect.bytes(), transaction);
    }
  }

  @Override
  public void applied(Transaction transaction) {
    if (isSchemaChanged) {
      isSchemaChanged = false;
      followSchema(catalog.ownSpaces(transaction));
    }
  }

  @Override
  public void reloaded(Transaction transaction) {
    catalog.traffic.failViews(ReadView.RELOADED);
    followSchema(catalog.ownSpaces(transaction));
  }

  /// Does what a start does, but for what this node has kept up with all along.
  @Override
  public void promoted(Transaction transaction) {
    Spaces spaces = catalog.ownSpaces(transaction);
    if (!catalog.isFilled()) {
      FirstRows.writeIfAbsent(spaces);
      catalog.reread(spaces);
    }
    forgetWorkInProgress(spaces);
    catalog.prefixTables.clearDraft(spaces);
    catalog.prefixTables.restoreRules(spaces);
    try {
      Collations.rebuildOutdated(spaces);
    } catch (BoxException misfit) {
      LOG.log(WARNING, misfit.text());
    }
    catalog.tellDependent(spaces);
  }

  /// Another leader may draw from the sequences before this one next does.
  @Override
  public void roleChanged() {
    if (catalog.store.isFollower()) {
      catalog.undoneDraws.clear();
    }
  }

  /// For a dynamic transaction. It writes to no durable database.
  void followSchema(Spaces spaces) {
    Schema before = catalog.schema();
    forgetWorkInProgress(spaces);
    catalog.reread(spaces);
    for (Space old : before.spaces()) {
      Space space = spaces.schema().find(old.id());
      if (old.hasTemporaryTrees() && (space == null || !keepsContents(old, space))) {
        clear(spaces, old);
      }
    }
    catalog.prefixTables.restoreRules(spaces);
    for (Space space : spaces.schema().spaces()) {
      if (space.hasTemporaryTrees()) {
        followLocally(spaces, before.find(space.id()), space);
      }
    }
    catalog.tellDependent(spaces);
  }

  private void announce(EffectReader effect, Slice key, Transaction transaction) {
    TreeName tree = TreeName.read(catalog.store, key);
    if (tree != null) {
      catalog.ownSpaces(transaction).primaryTree.open(tree).announce(effect);
      isSchemaChanged |= bearsOnSchema(tree.spaceId());
    }
  }

  private void forgetWorkInProgress(Spaces spaces) {
    catalog.builds.clear();
    catalog.undoneDraws.clear();
    catalog.schema().spaces().forEach(space -> IndexBuild.clearLeftovers(spaces, space));
  }

  private void followLocally(Spaces spaces, @Nullable Space before, Space after) {
    if (before != null && keepsContents(before, after)) {
      if (!after.isOverKeys()) {
        convert(spaces, before, after);
      }
    } else if (PrefixTables.isInForce(after)) {
      catalog.prefixTables.refill(spaces, after);
    }
  }

  /// The leader could not know of this node's tuples, nor can an index's function be run here.
  private static void convert(Spaces spaces, Space before, Space after) {
    try {
      spaces.transaction.atomically(() -> new Conversion(spaces, before, after).run());
    } catch (RuntimeException misfit) {
      LOG.log(
          WARNING,
          "Emptying the temporary space '%s', whose tuples here cannot follow its new definition: %s"
              .formatted(after.name(), misfit.getMessage()));
      clear(spaces, before);
    }
  }

  private static boolean keepsContents(Space before, Space after) {
    if (before.hasTemporaryTrees() != after.hasTemporaryTrees()
        || before.isOverKeys() != after.isOverKeys()) {
      return false;
    }
    return !after.isOverKeys()
        || (after.hashLayout().isSameAs(before.hashLayout())
            && after.indexes().size() == before.indexes().size()
            && after.indexes().stream().noneMatch(index -> index.isNewTo(before)));
  }

  private static void clear(Spaces spaces, Space space) {
    if (space.isOverKeys()) {
      space.rowTrees().clear(spaces);
    } else {
      space.indexes().forEach(index -> spaces.primaryTree.open(space.tree(index.id())).clear());
    }
  }

  private static boolean bearsOnSchema(int spaceId) {
    return SystemSpaces.includes(spaceId)
        && spaceId != SystemSpaces.SEQUENCE_DATA
        && spaceId != SystemSpaces.TRUNCATE
        && spaceId != SystemSpaces.SCHEMA;
  }
}
