package io.santoku.engine;

import io.santoku.engine.memory.MemoryExhaustedException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The changes of an undoable transaction, in order.
final class UndoLog {
  /// Running out of heap halfway through a change would leave it neither made nor undone.
  private static final long MAX_HEAP_BYTES = Runtime.getRuntime().maxMemory() / 3;

  private static final int USUAL_CHANGE_BYTES = 88;

  /// A change that has been made. Exactly one of its methods is called, and neither can fail.
  interface Change {
    /// Frees what only undoing would have needed.
    void keep();

    /// Called only when every later change has been undone.
    void undo();

    /// About how much it keeps, once it is complete.
    default int heapBytes() {
      return USUAL_CHANGE_BYTES;
    }
  }

  /// A length of a log. Its last change tells it from the same length reached anew after an undo.
  record Mark(UndoLog log, int size, @Nullable Change last) {}

  private final List<Change> changes = new ArrayList<>();

  /// Of all the changes but the last, which may still be growing.
  private long heapBytes;

  Mark mark() {
    return new Mark(this, changes.size(), changeBefore(changes.size()));
  }

  /// Call before making a change, as it may fail.
  void checkRoom() {
    if (heapBytes >= MAX_HEAP_BYTES) {
      throw new MemoryExhaustedException(
          "the transaction is too large: undoing it would take over a third of the Java heap");
    }
  }

  void add(Change change) {
    heapBytes += bytesOfLast();
    changes.add(change);
  }

  /// For an effect that changes nothing: savepoints rely on every effect having a change.
  void addNothing() {
    addUndoing(() -> {});
  }

  void addUndoing(Runnable action) {
    add(
        new Change() {
          @Override
          public void keep() {}

          @Override
          public void undo() {
            action.run();
          }
        });
  }

  void keepAll() {
    changes.forEach(Change::keep);
  }

  @SuppressWarnings("ReferenceEquality") // A change made anew can equal the one that was undone.
  void undoBackTo(Mark mark) {
    if (mark.log != this || mark.size > changes.size() || mark.last != changeBefore(mark.size)) {
      throw new IllegalArgumentException("the savepoint no longer exists");
    }
    while (changes.size() > mark.size) {
      changes.removeLast().undo();
      heapBytes -= bytesOfLast();
    }
  }

  private int bytesOfLast() {
    return changes.isEmpty() ? 0 : changes.getLast().heapBytes();
  }

  private @Nullable Change changeBefore(int index) {
    return index == 0 ? null : changes.get(index - 1);
  }
}
