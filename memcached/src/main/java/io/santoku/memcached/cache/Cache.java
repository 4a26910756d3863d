package io.santoku.memcached.cache;

import io.santoku.engine.Databases;
import io.santoku.engine.Transaction;
import io.santoku.memcached.request.Item;
import io.santoku.memcached.request.Operation;
import io.santoku.memcached.request.Outcome;
import io.santoku.memcached.request.Request;
import io.santoku.memcached.stats.Counter;
import io.santoku.memcached.stats.Tally;
import io.santoku.network.Workspace;
import java.util.function.IntSupplier;

/// Runs requests on one database, inside a transaction that holds their locks. There is one for
/// each event loop.
///
/// An item is a string. A key of another type is a miss, but is not free either: only `set` and
/// `delete` do anything to it.
public final class Cache implements AutoCloseable {
  private final Transaction transaction;
  private final Cursor cursor;
  private final Retrieval retrieval;
  private final Storage storage;
  private final Arithmetic arithmetic;
  private final Databases databases;
  private final DelayedFlush delayedFlush;
  private final Tally tally;
  private final int database;

  public Cache(
      Workspace workspace,
      int database,
      IntSupplier maxItemBytes,
      DelayedFlush delayedFlush,
      Tally tally) {
    this.transaction = workspace.transaction();
    this.cursor = new Cursor(transaction, workspace.allocator());
    this.retrieval = new Retrieval(cursor, tally);
    this.storage = new Storage(cursor, maxItemBytes, tally);
    this.arithmetic = new Arithmetic(cursor, tally);
    this.databases = new Databases(transaction);
    this.delayedFlush = delayedFlush;
    this.tally = tally;
    this.database = database;
  }

  /// What the last request has learnt.
  public Item item() {
    return cursor.found;
  }

  /// It may throw a [Rejection] or a `MemoryExhaustedException`.
  public Outcome run(Request request) {
    if (!request.operation.hasKey()) {
      return request.operation == Operation.FLUSH ? flush(request) : list(request);
    }
    cursor.entry.find(database, request.key.address(), request.key.length(), request.keyHash);
    return switch (request.operation) {
      case GET -> retrieval.get(request);
      case SET, ADD, REPLACE, APPEND, PREPEND -> storage.store(request);
      case INCREMENT, DECREMENT -> arithmetic.count(request);
      case TOUCH -> retrieval.touch(request);
      case INSPECT -> retrieval.inspect(request);
      case DELETE -> storage.delete(request);
      case DISCARD -> storage.discard();
      default -> throw new IllegalArgumentException(request.operation + " is not on a key");
    };
  }

  /// Call it after a batch.
  public void trim() {
    cursor.trim();
  }

  @Override
  public void close() {
    cursor.close();
  }

  private Outcome list(Request request) {
    cursor.found.listing = new Listing(cursor, database, request.maxItems).lines(databases);
    return Outcome.DONE;
  }

  private Outcome flush(Request request) {
    long deadline = Expiry.deadline(request.expiry, transaction);
    if (deadline > transaction.nowMillis()) {
      delayedFlush.schedule(deadline);
    } else {
      databases.flush(database);
      delayedFlush.cancel();
    }
    tally.count(Counter.CMD_FLUSH);
    return Outcome.DONE;
  }
}
