package io.santoku.engine;

import io.santoku.engine.effect.ItemChange;
import io.santoku.engine.effect.Varints;
import io.santoku.engine.item.PagedItems;
import io.santoku.engine.memory.GrowableBuffer;

/// An unsaved list.
///
/// Its unsaved elements are always one unbroken range. A writer that would break it first saves
/// from the nearer end of the range up to its change: little at the ends of the list, and in the
/// middle no more than Redis has to walk.
final class UnsavedList extends UnsavedCollection {
  /// The ranks that the range has now.
  private long from;

  private long to;

  /// How many of the elements that lay before the range have been saved. Every piece goes in there.
  private long savedBefore;

  UnsavedList(Capture.Sink sink, int database, long record, Store store, long size) {
    super(sink, database, record, store);
    this.to = size;
  }

  /// Before `count` elements are removed at a rank or, with a count of zero, one is inserted.
  void beforeChange(long rank, long count, Transaction writer) {
    if (writer.undoLog() != null) {
      saveRest(writer); // The range could not follow the change back.
    }
    boolean isNearerFront = rank + count - from <= to - rank;
    while (from < to && rank < to && rank + count > from) {
      if (isNearerFront) {
        savePiece(writer);
      } else {
        savePieceFromBack(writer);
      }
    }
  }

  /// The elements from this rank on have moved.
  void shift(long rank, long distance) {
    if (rank <= from) {
      from += distance;
      to += distance;
    }
  }

  @Override
  boolean savePiece(Transaction holder) {
    if (from < to) {
      long saved = save(from, 1, holder.captureScratch);
      from += saved;
      savedBefore += saved;
    }
    return from < to;
  }

  private void savePieceFromBack(Transaction holder) {
    to -= save(to - 1, -1, holder.captureScratch);
  }

  /// Returns how many elements it has saved.
  private long save(long start, int direction, CaptureScratch scratch) {
    PagedItems source = scratch.source.wrap(root);
    GrowableBuffer piece = scratch.items();
    long limit = Math.min(to - from, ITEMS_PER_PIECE);
    long count = 0;
    for (long slot = source.seek(start);
        count < limit && piece.length() < BYTES_PER_PIECE;
        count++) {
      long rank = savedBefore + (direction > 0 ? count : 0);
      Varints.append(piece, rank);
      append(slot, piece);
      slot = direction > 0 ? source.next() : source.previous();
    }
    write(ItemChange.INSERT, piece, scratch);
    return count;
  }
}
