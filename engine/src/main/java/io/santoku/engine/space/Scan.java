package io.santoku.engine.space;

import org.jspecify.annotations.Nullable;

/// The tuples in a [KeyRange] of an index, one at a time and in its order.
///
/// Any number may be open at once. Writes may come between two steps, and the scan then goes on
/// from its last key. It must not outlast a change to its space's definition, unless a [ReadView]
/// is open.
public abstract sealed class Scan implements AutoCloseable permits PrimaryScan, SecondaryScan {
  final Spaces spaces;
  final Space space;

  private final boolean isOfSystemView;
  private boolean isClosed;

  Scan(Spaces spaces, Space space) {
    this.spaces = spaces;
    this.space = space;
    this.isOfSystemView = space.isView();
  }

  static Scan open(Spaces spaces, Space space, Index index, KeyRange range, boolean isDescending) {
    EncodedRange.requireOrdered(index);
    return index.isPrimary()
        ? new PrimaryScan(spaces, space, index, range, isDescending)
        : new SecondaryScan(spaces, space, index, range, isDescending);
  }

  /// Null at the end, which closes it.
  public final byte @Nullable [] next() {
    while (!isClosed) {
      spaces.holdView();
      if (!advance()) {
        close();
        break;
      }
      byte[] tuple = tuple();
      if (tuple != null && (!isOfSystemView || spaces.access().shows(space, tuple))) {
        return tuple;
      }
    }
    return null;
  }

  /// It needs no lock, and may be called again.
  @Override
  public final void close() {
    if (!isClosed) {
      isClosed = true;
      giveBackReaders();
    }
  }

  /// Goes to the next entry of the index, if there is one.
  abstract boolean advance();

  /// That of the entry, or null if it stands for none.
  abstract byte @Nullable [] tuple();

  abstract void giveBackReaders();
}
