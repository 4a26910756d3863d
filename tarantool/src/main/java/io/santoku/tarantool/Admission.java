package io.santoku.tarantool;

import io.santoku.engine.Role;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.WriteRefusals;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.network.Freshness;

/// Decides whether a request that uses data may run now. There is one for each event loop.
///
/// Its methods throw if it may not run at all, and return false if they have parked the connection.
final class Admission {
  private final Transaction transaction;
  private final Store store;

  Admission(Transaction transaction) {
    this.transaction = transaction;
    this.store = transaction.store();
  }

  static BoxException outOfMemory(Request request) {
    return ErrorCode.MEMORY_ISSUE.with(request.bytes, "maxmemory", "tuple");
  }

  /// On a follower, it comes before the schema and the rights are consulted, since those may be
  /// behind too.
  boolean isCurrentFor(TarantoolSession session, Request request, Catalog catalog) {
    return store.role() == Role.PRIMARY
        || !readsDurableData(request, catalog)
        || catchUp(session, request);
  }

  /// Likewise, whatever the request.
  boolean catchUp(TarantoolSession session, Request request) {
    checkLoaded();
    Freshness freshness = session.connection.freshness();
    if (freshness == Freshness.UNKNOWN && request.type != RequestType.AUTH) {
      throw new BoxException(
          ErrorCode.LOADING.number(), "Reads are refused: " + Freshness.WHY_UNKNOWN);
    }
    return freshness != Freshness.PENDING;
  }

  boolean admit(TarantoolSession session, Request request, Space space) {
    checkLoaded();
    if (!request.writes()) {
      return !session.guest().waitsOutPause(false);
    }
    int database = space.isTemporary() ? Store.TEMPORARY_DATABASE : Store.SYSTEM_DATABASE;
    WriteRefusals.check(store, database);
    if (!mayWriteNow(session, database)) {
      return false;
    }
    if (request.type != RequestType.DELETE && !transaction.admit(database)) {
      throw outOfMemory(request);
    }
    return true;
  }

  /// Any procedure may write. What refuses a write is left for it to meet, so that it can still
  /// read.
  boolean admitCall(TarantoolSession session) {
    checkLoaded();
    return mayWriteNow(session, Store.SYSTEM_DATABASE);
  }

  private static boolean readsDurableData(Request request, Catalog catalog) {
    return switch (request.type) {
      case SELECT -> {
        Space space = catalog.schema().find(request.spaceId);
        yield space == null || !space.isTemporary();
      }
      case CALL, CALL_16, EVAL, EXECUTE, PREPARE, AUTH -> true;
      case INSERT, REPLACE, UPDATE, UPSERT, DELETE, PING, NOP, ID -> false;
    };
  }

  private boolean mayWriteNow(TarantoolSession session, int database) {
    if (session.guest().waitsOutPause(true)) {
      return false;
    }
    if (store.isBacklogged(database) && store.writeFailure(database) == null) {
      session.connection.retrySoon();
      return false;
    }
    return true;
  }

  private void checkLoaded() {
    if (store.isLoading()) {
      throw ErrorCode.LOADING.with();
    }
  }
}
