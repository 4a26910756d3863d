package io.santoku.engine.space;

import io.santoku.engine.KeyPrefix;
import io.santoku.engine.KeyRule;
import io.santoku.engine.KeyRuleException;
import io.santoku.engine.StoredHash;
import io.santoku.engine.Transaction;
import io.santoku.engine.lock.LockSet;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The rule that a table over keys sets for the keys under its prefix: each must be a hash that
/// makes a fitting tuple, and the table's [RowTrees] follow it.
///
/// A key is a row if the primary tree has it. While the table is being declared, that is how
/// writers and the scan each know what the other has done.
final class PrefixTable implements KeyRule {
  final Space space;
  final HashLayout layout;
  final RowTrees trees;

  private final Catalog catalog;

  /// Where a key that does not fit is noted, or null to have the write refused.
  private final @Nullable Misfits misfits;

  PrefixTable(Catalog catalog, Space space, RowTrees trees, @Nullable Misfits misfits) {
    this.catalog = catalog;
    this.space = space;
    this.layout = space.hashLayout();
    this.trees = trees;
    this.misfits = misfits;
  }

  @Override
  public KeyPrefix prefix() {
    return layout.prefix;
  }

  @Override
  public String name() {
    return "table '" + space.name() + "'";
  }

  @Override
  public void addLocks(LockSet locks) {
    trees.addLocks(locks);
  }

  @Override
  public Change beforeChange(Transaction transaction, byte[] key) {
    Spaces spaces = spacesOf(transaction);
    RowTrees.Stored before = isRow(spaces, key) ? asStored(spaces, key) : null;
    return new Change() {
      @Override
      public boolean hasDeletedKey() {
        return spaces.hashRows().read(layout, key, StoredHash::type) == null;
      }

      @Override
      public int heapBytes() {
        return key.length + (before == null ? 0 : before.tuple().length);
      }

      @Override
      public void follow(boolean isRefusable) {
        if (isRefusable) {
          judge(spaces, key, before);
        } else if (before != null) {
          trees.follow(spaces, before, asStored(spaces, key));
        }
      }
    };
  }

  @Override
  public void beforeReplay(Transaction transaction, byte[] key) {
    Spaces spaces = spacesOf(transaction);
    byte[] id = layout.idOf(key);
    if (trees.contain(spaces, id) && id != null) {
      trees.announceChange(
          spaces,
          Keys.ofTuple(space.index(0), id),
          () -> Objects.requireNonNull(asStored(spaces, key)));
    }
  }

  @Override
  public void beforeFlush(Transaction transaction) {
    trees.flush(spacesOf(transaction));
  }

  /// Makes a row of a key that the scan has found, unless a writer has.
  void takeIn(Spaces spaces, byte[] key) {
    if (!isRow(spaces, key)) {
      judge(spaces, key, null);
    }
  }

  private void judge(Spaces spaces, byte[] key, RowTrees.@Nullable Stored before) {
    try {
      RowTrees.Stored after = checked(spaces, key);
      if (misfits == null) {
        trees.follow(spaces, before, after);
      } else {
        spaces.transaction.atomically(() -> trees.follow(spaces, before, after));
      }
    } catch (BoxException misfit) {
      if (misfits == null) {
        throw new KeyRuleException(
            "key " + Misfits.quoted(key) + " would not fit " + name() + ": " + misfit.text(),
            misfit);
      }
      trees.follow(spaces, before, null);
      misfits.add(key, misfit, spaces.transaction);
    }
  }

  /// Expiry cannot be refused, so a row must fit now and after each of its fields has expired.
  private RowTrees.@Nullable Stored checked(Spaces spaces, byte[] key) {
    if (key.length > MAX_NAME_BYTES) {
      throw ErrorCode.ILLEGAL_PARAMS.with("the name is longer than " + MAX_NAME_BYTES + " bytes");
    }
    return spaces.hashRows().read(layout, key, hash -> checked(spaces.writer, key, hash));
  }

  private RowTrees.Stored checked(SpaceWriter writer, byte[] key, StoredHash hash) {
    Set<Long> deadlines = layout.checkShape(hash, catalog.maxTupleBytes());
    RowTrees.Stored row = rowOf(key, hash);
    writer.check(space, row.tuple());
    try {
      deadlines.forEach(deadline -> writer.check(space, layout.tupleOf(key, hash, deadline)));
    } catch (BoxException later) {
      throw new BoxException(later.code(), "once a field has expired: " + later.text());
    }
    return row;
  }

  /// It also takes the table's lock.
  private boolean isRow(Spaces spaces, byte[] key) {
    return trees.contain(spaces, layout.idOf(key));
  }

  private RowTrees.@Nullable Stored asStored(Spaces spaces, byte[] key) {
    return spaces.hashRows().read(layout, key, hash -> rowOf(key, hash));
  }

  private RowTrees.Stored rowOf(byte[] key, StoredHash hash) {
    return new RowTrees.Stored(
        layout.tupleOf(key, hash, HashLayout.AS_STORED),
        hash.deadline(),
        hash.firstFieldDeadline());
  }

  private Spaces spacesOf(Transaction transaction) {
    return catalog.ownSpaces(transaction);
  }
}
