package io.santoku.tarantool.box;

import io.santoku.engine.Transaction;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.control.DeferredChecks;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The changes and savepoints of the one Lua transaction that has begun to write. It is a stretch
/// of the engine's running transaction, and is finished before that commits.
final class Statements {
  /// How much of the heap may go to tuples that only `on_commit` and `on_rollback` might ask for.
  private static final long MAX_KEPT_BYTES = 32 << 20;

  private static final long BYTES_PER_STATEMENT = 64;
  private static final int MAX_MARKS = 1 << 20;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Statement(int spaceId, byte @Nullable [] old, byte @Nullable [] replacement) {
    long bytes() {
      return BYTES_PER_STATEMENT
          + (old == null ? 0 : old.length)
          + (replacement == null ? 0 : replacement.length);
    }
  }

  private final Spaces spaces;
  private final Transaction transaction;
  private final List<Transaction.Savepoint> marks = new ArrayList<>();

  /// The first statements, as many as fit.
  private final List<Statement> kept = new ArrayList<>();

  private final DeferredChecks deferred = new DeferredChecks();
  private long keptBytes;
  private int count;

  /// Of Redis, which are not among the statements.
  private int commandCount;

  Statements(Spaces spaces, Transaction transaction) {
    this.spaces = spaces;
    this.transaction = transaction;
    marks.add(transaction.makeUndoable());
    spaces.writer().setObserver(this::add);
  }

  int count() {
    return count;
  }

  void countCommand() {
    transaction.whenUndone(() -> commandCount--);
    commandCount++;
  }

  boolean hasChanges() {
    return count > 0 || commandCount > 0;
  }

  Statement get(int index) {
    if (kept.size() < count) {
      throw ErrorCode.UNSUPPORTED.with(
          "Santoku", "listing the statements of so large a transaction");
    }
    return kept.get(index);
  }

  /// Returns a number for [#undo]. Zero stands for the start.
  int mark() {
    if (marks.size() == MAX_MARKS) {
      throw ErrorCode.UNSUPPORTED.with("Santoku", "more than " + MAX_MARKS + " savepoints");
    }
    int mark = marks.size();
    marks.add(transaction.savepoint());
    return mark;
  }

  /// Returns false if a failed statement has taken the mark with it.
  boolean undo(int mark) {
    try {
      transaction.rollBackTo(marks.get(mark));
    } catch (IllegalArgumentException | IndexOutOfBoundsException gone) {
      return false;
    }
    marks.subList(mark + 1, marks.size()).clear();
    return true;
  }

  void defer(Consumer<Spaces> check) {
    deferred.add(check, spaces);
  }

  void checkDeferred() {
    deferred.run(spaces);
  }

  /// Returns whether any change is left.
  boolean finish(boolean keeps) {
    spaces.writer().setObserver(null);
    if (!keeps) {
      undo(0);
    }
    return hasChanges();
  }

  private void add(Space space, byte @Nullable [] old, byte @Nullable [] replacement) {
    transaction.whenUndone(this::removeLast);
    var statement = new Statement(space.id(), old, replacement);
    if (kept.size() == count && keptBytes + statement.bytes() <= MAX_KEPT_BYTES) {
      kept.add(statement);
      keptBytes += statement.bytes();
    }
    count++;
  }

  private void removeLast() {
    count--;
    if (kept.size() > count) {
      keptBytes -= kept.removeLast().bytes();
    }
  }
}
