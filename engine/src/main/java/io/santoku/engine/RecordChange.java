package io.santoku.engine;

import io.santoku.engine.table.KeyTable;
import io.santoku.engine.table.Records;

/// An undoable insertion, replacement or removal. The old record lives on until commit.
///
/// @param before zero for an insertion
/// @param after zero for a removal
/// @param valueHandedOn whether another record has taken over the value of `before`
/// @param valueBorrowed whether `after` took over the value of another record
/// @param spare for a removal, the block that putting the record back may need
record RecordChange(
    Transaction transaction,
    Database database,
    KeyTable table,
    long hash,
    long before,
    long after,
    boolean valueHandedOn,
    boolean valueBorrowed,
    long spare)
    implements UndoLog.Change {

  @Override
  public void keep() {
    releaseSpare();
    free(transaction, before, valueHandedOn);
  }

  @Override
  public void undo() {
    releaseSpare();
    exchange(transaction, database, table, hash, after, before);
    free(transaction, after, valueBorrowed);
    if (before != 0) {
      table.keepDue(before);
    }
  }

  /// Puts one record in the place of another, either of which may be zero, and counts the memory.
  /// Returns by how many bytes that grew.
  static long exchange(
      Transaction transaction, Database database, KeyTable table, long hash, long out, long in) {
    long bytesBefore = table.bytes();
    if (out == 0) {
      table.insert(hash, in, transaction.workspace);
    } else if (in == 0) {
      table.remove(hash, out, transaction.workspace);
    } else {
      table.replace(hash, out, in);
    }
    long growth = table.bytes() - bytesBefore;
    transaction.meter.add(database, growth);
    return growth;
  }

  static void free(Transaction transaction, long record, boolean valueShared) {
    if (record == 0) {
      return;
    }
    if (valueShared) {
      Records.freeWithoutValue(transaction.workspace.blocks(), record);
    } else {
      transaction.workspace.free(record);
    }
  }

  private void releaseSpare() {
    if (spare != 0) {
      transaction.workspace.useSpare(spare);
    }
  }
}
