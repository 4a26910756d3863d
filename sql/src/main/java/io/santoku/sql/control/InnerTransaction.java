package io.santoku.sql.control;

import io.santoku.engine.Transaction;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.ErrorCode;
import java.util.LinkedHashMap;
import java.util.SequencedMap;

/// From `START TRANSACTION` to its end, as a stretch of a dynamic transaction that lasts longer.
public final class InnerTransaction {
  private static final int MAX_SAVEPOINTS = 1 << 16;

  private final Transaction transaction;
  private final Transaction.Savepoint start;
  private final SequencedMap<String, Transaction.Savepoint> savepoints = new LinkedHashMap<>();
  private final DeferredChecks deferred = new DeferredChecks();

  public InnerTransaction(Transaction transaction) {
    this.transaction = transaction;
    this.start = transaction.makeUndoable();
  }

  public DeferredChecks deferred() {
    return deferred;
  }

  /// If it throws, it has been rolled back.
  public void commit(Spaces spaces) {
    try {
      deferred.run(spaces);
    } catch (RuntimeException violation) {
      rollBack();
      throw violation;
    }
  }

  public void rollBack() {
    transaction.rollBackTo(start);
  }

  /// A name that is used again moves.
  public void setSavepoint(String name) {
    if (savepoints.remove(name) == null && savepoints.size() == MAX_SAVEPOINTS) {
      throw ErrorCode.UNSUPPORTED.with("Santoku", "more than " + MAX_SAVEPOINTS + " savepoints");
    }
    savepoints.put(name, transaction.savepoint());
  }

  public void release(String name) {
    forgetAfter(name);
    savepoints.remove(name);
  }

  public void rollBackTo(String name) {
    transaction.rollBackTo(forgetAfter(name));
  }

  private Transaction.Savepoint forgetAfter(String name) {
    Transaction.Savepoint found = savepoints.get(name);
    if (found == null) {
      throw ErrorCode.NO_SUCH_SAVEPOINT.with();
    }
    while (!savepoints.lastEntry().getKey().equals(name)) {
      savepoints.pollLastEntry();
    }
    return found;
  }
}
