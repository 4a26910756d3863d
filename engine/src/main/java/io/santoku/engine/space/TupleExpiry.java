package io.santoku.engine.space;

import io.santoku.engine.Chore;
import io.santoku.engine.Transaction;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldType;
import io.santoku.engine.tuple.Messages;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// Deletes the tuples whose time has come: those whose first part in an index with the option
/// `expires` is no later than now, in Unix seconds. The oldest go first, and nil never does.
///
/// It runs on the housekeeper's thread, which has no application, so no trigger hears of it.
final class TupleExpiry implements Chore {
  /// Bounds how long a space is locked.
  private static final int TUPLES_PER_STEP = 64;

  /// It does not queue for a busy space, which would hold up all other housekeeping, but tries
  /// again after this long.
  private static final long RETRY_NANOS = 50_000;

  private final Catalog catalog;
  private final Transaction transaction;
  private final Spaces spaces;
  private @Nullable Schema schema;
  private List<Space> expiring = List.of();

  TupleExpiry(Catalog catalog, Transaction transaction) {
    this.catalog = catalog;
    this.transaction = transaction;
    this.spaces = new Spaces(catalog, transaction);
  }

  /// Throws unless the index has no such option, or can serve it.
  static void checkDefinition(Index index) {
    Object option = index.options().get("expires");
    if (option != null && !(option instanceof Boolean)) {
      throw index.refuseOption("'expires' must be boolean");
    }
    if (index.expires()
        && (index.type() != IndexType.TREE
            || index.isMultikey()
            || !FieldType.NUMBER.contains(index.parts().getFirst().type()))) {
      throw index.refuseDefinition(
          "expires needs a TREE index that is not multikey, with a number for its first part");
    }
  }

  static void checkDefinition(Space space) {
    if (space.hasFunctionalIndex() && space.indexes().stream().anyMatch(Index::expires)) {
      throw ErrorCode.ALTER_SPACE.with(
          space.name(), "tuples cannot expire in a space that has a functional index");
    }
  }

  @Override
  public boolean work() {
    if (schema == null || !catalog.isCurrent(schema)) {
      schema = catalog.schema();
      expiring =
          schema.spaces().stream()
              .filter(space -> space.indexes().stream().anyMatch(Index::expires))
              .toList();
    }
    boolean more = false;
    for (Space space : expiring) {
      more |= mayDelete(space) && visit(schema, space);
    }
    return more;
  }

  @Override
  public void close() {
    spaces.close();
  }

  private boolean mayDelete(Space space) {
    return catalog.store.mayDeleteInBackground(space.tree(0).database());
  }

  private boolean visit(Schema used, Space space) {
    catalog.addLocks(used, space.id(), true, transaction.locks());
    if (!transaction.tryBegin()) {
      boolean isWorthRetrying = !transaction.facesLongHolder();
      transaction.abandon();
      if (isWorthRetrying) {
        LockSupport.parkNanos(RETRY_NANOS);
      }
      return isWorthRetrying;
    }
    try {
      return !catalog.isCurrent(used) || deleteDue(space);
    } finally {
      transaction.commit();
    }
  }

  /// Returns whether there may be more.
  private boolean deleteDue(Space space) {
    IndexBuild build = catalog.builds.get(space.id());
    if ((build != null && build.isFunctional()) || !mayDelete(space)) {
      return false;
    }
    Transaction.Savepoint before = transaction.makeUndoable();
    try {
      int left = TUPLES_PER_STEP;
      for (Index index : space.indexes()) {
        left -= index.expires() ? deleteDue(space, index, left) : 0;
      }
      return left == 0;
    } catch (MemoryExhaustedException full) {
      transaction.rollBackTo(before);
      return false;
    } catch (RuntimeException failure) {
      transaction.rollBackTo(before);
      throw failure;
    }
  }

  private int deleteDue(Space space, Index index, int limit) {
    byte[] end = KeyEncoding.after(Keys.ofSearch(index, now(index.parts().getFirst().type())));
    var search =
        new RangeSearch(IteratorType.GE, KeyEncoding.lowestNumber(), index.isPrimary(), false);
    for (int deleted = 0; deleted < limit; deleted++) {
      ByteTree tree = spaces.primaryTree.open(space.tree(index.id()));
      byte[] found = search.next(tree, false);
      if (found == null || Arrays.compareUnsigned(tree.key(), end) >= 0) {
        return deleted;
      }
      spaces.writer.expire(space, index.isPrimary() ? tree.key() : found);
    }
    return limit;
  }

  /// As a key for a part of this type.
  private byte[] now(FieldType type) {
    long millis = Math.max(transaction.nowMillis(), 0);
    return switch (type) {
      case UNSIGNED, INTEGER -> Messages.tuple(millis / 1000);
      case DOUBLE -> Messages.tuple(millis / 1000.0);
      default -> Messages.tuple(BigDecimal.valueOf(millis, 3));
    };
  }
}
