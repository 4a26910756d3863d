package io.santoku.engine.space;

import io.santoku.engine.LockBusyException;
import io.santoku.engine.Transaction;
import io.santoku.engine.lock.LockSet;
import io.santoku.engine.table.Records;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Some spaces as they were at one moment, for a query that is too long to keep their locks.
///
/// While it is open, [Spaces#scan], [Spaces#get], [Spaces#size] and the count of a [KeyRange] see
/// that moment. Each takes the locks if it needs them, in a declared transaction that lasts until
/// [#letGo]. So they block, and are not for an event loop. Nothing may be written through that
/// [Spaces].
///
/// Before a writer changes an entry, it gives the old value to each view's [Overlay] of that tree,
/// once. Undo needs nothing more, since it only brings old values back. A writer never waits or
/// fails for a view: if the overlays outgrow their limit, or a tree is emptied or replaced whole,
/// the view's next read throws [ErrorCode#READ_VIEW_ABORTED].
public final class ReadView {
  static final String RELOADED = "this node has had to reload its data";

  private final Spaces spaces;
  private final Transaction transaction;
  private final LockSet locks = new LockSet();
  private final Map<TreeName, Overlay> overlays = new HashMap<>();
  private final AtomicLong spareBytes;

  /// By the id of a table over keys: how many of its rows had expired.
  private final Map<Integer, Long> expiredRows = new HashMap<>();

  /// When it opened, if it includes such a table.
  private long openedAtMillis;

  private volatile @Nullable String failure;
  private boolean isHolding;
  private long position;

  private ReadView(Spaces spaces, long maxOverlayBytes) {
    this.spaces = spaces;
    this.transaction = spaces.transaction;
    this.spareBytes = new AtomicLong(maxOverlayBytes);
  }

  /// Blocks until it holds the spaces' locks, and any others that the transaction has declared. The
  /// transaction must not be running. Returns null, with nothing held, if the schema is no longer
  /// current.
  ///
  /// @param maxOverlayBytes how much of the heap the old values may take
  public static @Nullable ReadView open(
      Spaces spaces, Schema schema, Collection<Space> seen, long maxOverlayBytes) {
    if (spaces.view != null) {
      throw new IllegalStateException("a read view is open already");
    }
    var view = new ReadView(spaces, maxOverlayBytes);
    view.locks.addAll(spaces.transaction.locks());
    seen.forEach(space -> spaces.catalog.addLocks(schema, space.id(), false, view.locks));
    view.hold();
    try {
      if (view.catchUp(schema, seen)) {
        seen.forEach(view::watch);
        spaces.view = view;
      }
    } finally {
      if (spaces.view == null) {
        view.close();
      }
    }
    return spaces.view;
  }

  /// Releases the locks until a read next needs them. Whoever is waiting for them by then goes
  /// first.
  public void letGo() {
    if (isHolding) {
      isHolding = false;
      position = Math.max(position, transaction.commit());
    }
  }

  /// Returns the journal position that must be safe before anything that it showed is revealed. It
  /// does not block, and may be called again.
  public long close() {
    letGo();
    overlays.values().forEach(spaces.catalog.traffic::remove);
    overlays.clear();
    if (equals(spaces.view)) {
      spaces.view = null;
      spaces.readers.forgetIdle();
    }
    return position;
  }

  void hold() {
    if (!isHolding) {
      transaction.locks().addAll(locks);
      transaction.beginWhenFree();
      isHolding = true;
    }
    // While it opens there is no one to close it, and nothing has been read.
    String reason = equals(spaces.view) && transaction.store().isLoading() ? RELOADED : failure;
    if (reason != null) {
      ErrorCode code = ErrorCode.READ_VIEW_ABORTED;
      throw new BoxException(code.number(), code.template() + ": " + reason);
    }
  }

  Overlay overlayOf(TreeName tree) {
    Overlay overlay = overlays.get(tree);
    if (overlay == null) {
      throw new IllegalStateException("the read view does not include space " + tree.spaceId());
    }
    return overlay;
  }

  long countExpired(Space space) {
    return expiredRows.getOrDefault(space.id(), 0L);
  }

  /// As [Spaces#tupleAt], for a table over keys. If the key's partition is busy, it lets go and
  /// waits, and by then the row may be in the overlay.
  byte @Nullable [] rowAt(Space space, TreeReader primary) {
    byte[] stub = primary.value();
    long deadline = RowStub.deadline(stub);
    if (deadline != Records.NO_DEADLINE && deadline < openedAtMillis) {
      return null;
    } else if (primary.isOnFormer()) {
      return RowStub.tupleIn(stub);
    }
    try {
      return spaces.hashRows().storedTupleOf(space.hashLayout(), stub);
    } catch (LockBusyException busy) {
      byte[] key = primary.key();
      letGo();
      transaction.locks().add(busy.lock());
      hold();
      Map.Entry<byte[], byte[]> former = overlayOf(space.tree(0)).find(key);
      return former == null
          ? spaces.hashRows().storedTupleOf(space.hashLayout(), stub)
          : RowStub.tupleIn(former.getValue());
    }
  }

  /// For writers, as are the next two. Several may call at once, each under one space's lock.
  boolean tryReserve(long bytes) {
    return spareBytes.addAndGet(-bytes) >= 0;
  }

  boolean hasFailed() {
    return failure != null;
  }

  void fail(String reason) {
    if (failure == null) {
      failure = reason;
    }
  }

  /// Returns whether the schema is current. If so, the spaces have [caught up][Spaces#catchUp].
  private boolean catchUp(Schema schema, Collection<Space> seen) {
    while (spaces.catalog.isCurrent(schema)) {
      try {
        seen.forEach(spaces::catchUp);
        return true;
      } catch (LockBusyException _) {
        letGo();
        transaction.locks().addEveryPartition();
        hold();
      }
    }
    return false;
  }

  private void watch(Space space) {
    if (space.isOverKeys()) {
      openedAtMillis = transaction.nowMillis();
      expiredRows.put(space.id(), spaces.countExpired(space));
    }
    for (Index index : space.indexes()) {
      TreeName tree = space.tree(index.id());
      if (!overlays.containsKey(tree)) {
        var overlay = new Overlay(this, space.name(), tree, spaces.size(space, index));
        overlays.put(tree, overlay);
        if (index.isOrdered()) {
          spaces.catalog.traffic.add(overlay);
        }
      }
    }
  }
}
