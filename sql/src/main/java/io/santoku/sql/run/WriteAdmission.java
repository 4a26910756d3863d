package io.santoku.sql.run;

import io.santoku.engine.KeyPrefix;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.SpaceAccess;
import io.santoku.engine.space.WriteRefusals;
import io.santoku.sql.Prepared;
import io.santoku.sql.runtime.Program;

/// The checks that come before a write takes any lock.
public final class WriteAdmission {
  private WriteAdmission() {}

  /// Throws if it may not run, and returns false if it must wait for the disk. It may evict keys.
  static boolean admit(Prepared statement, SpaceAccess access, Transaction transaction) {
    if (statement.program().kind() == Program.Kind.DEFINITION) {
      return admit(Store.SYSTEM_DATABASE, false, transaction);
    }
    for (Space space : statement.program().writes()) {
      access.checkWrite(space); // Or a stranger could make keys be evicted.
      KeyPrefix keys = space.keys();
      if (keys != null) {
        access.checkKeys(keys, true);
      }
      if (!admit(databaseOf(space, transaction.store()), statement.mayGrow(), transaction)) {
        return false;
      }
    }
    return true;
  }

  /// For a long write, which unlike a command can be undone halfway.
  public static void checkRoom(Prepared statement, Transaction transaction) {
    for (Space space : statement.program().writes()) {
      if (statement.mayGrow()
          && transaction.hasOutgrownLimit(databaseOf(space, transaction.store()))) {
        throw WriteRefusals.outOfMemory();
      }
    }
  }

  private static int databaseOf(Space space, Store store) {
    KeyPrefix keys = space.keys();
    if (keys != null && keys.database() < store.databaseCount()) {
      return keys.database();
    }
    return space.isTemporary() ? Store.TEMPORARY_DATABASE : Store.SYSTEM_DATABASE;
  }

  private static boolean admit(int database, boolean needsMemory, Transaction transaction) {
    WriteRefusals.check(transaction.store(), database);
    if (transaction.store().isBacklogged(database)) {
      return false;
    }
    if (needsMemory && !transaction.admit(database)) {
      throw WriteRefusals.outOfMemory();
    }
    return true;
  }
}
