package io.santoku.engine;

import io.santoku.engine.memory.MemoryExhaustedException;
import java.util.ArrayList;
import java.util.List;

/// The changes of an undoable transaction, in order.
final class UndoLog {
  private static final int MAX_CHANGES = 1 << 24;

  /// A change that has been made. Exactly one of its methods is called, and neither can fail.
  interface Change {
    /// Frees what only undoing would have needed.
    void keep();

    /// Called only when every later change has been undone.
    void undo();
  }

  private final List<Change> changes = new ArrayList<>();

  int size() {
    return changes.size();
  }

  /// Call before making a change, as it may fail.
  void checkRoom() {
    if (changes.size() >= MAX_CHANGES) {
      throw new MemoryExhaustedException(
          "a transaction can undo at most " + MAX_CHANGES + " changes");
    }
  }

  void add(Change change) {
    changes.add(change);
  }

  void keepAll() {
    changes.forEach(Change::keep);
  }

  void undoBackTo(int size) {
    while (changes.size() > size) {
      changes.removeLast().undo();
    }
  }
}
