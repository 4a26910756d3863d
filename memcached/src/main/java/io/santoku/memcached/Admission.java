package io.santoku.memcached;

import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.memory.Slice;
import io.santoku.memcached.request.Failure;
import io.santoku.memcached.request.Host;
import io.santoku.memcached.request.Operation;
import io.santoku.memcached.request.Option;
import io.santoku.memcached.request.Request;
import io.santoku.network.Connection;
import io.santoku.network.Freshness;
import io.santoku.network.Guest;
import org.jspecify.annotations.Nullable;

/// Decides whether a request that uses data may run. There is one for each event loop.
final class Admission {
  private static final Failure LOADING = Failure.unavailable("the data is still being loaded");
  private static final Failure READ_ONLY = Failure.unavailable("this node is a read-only replica");
  private static final Failure BUSY = Failure.unavailable("busy running a script");
  private static final Failure NO_FLUSH = Failure.notAllowed("flush_all not allowed");

  private final Host host;
  private final int database;
  private final Transaction transaction;
  private final Store store;

  Admission(Host host, Transaction transaction) {
    this.host = host;
    this.database = host.database();
    this.transaction = transaction;
    this.store = transaction.store();
  }

  /// Why the request may not run, or null.
  @Nullable Failure check(Guest guest, Request request) {
    if (request.operation == Operation.FLUSH && !host.allowsFlush()) {
      return NO_FLUSH;
    }
    String denial = guest.isUnrestricted() ? null : denial(guest, request);
    if (denial != null) {
      return Failure.notAllowed(denial);
    }
    if (store.isLoading()) {
      return LOADING;
    }
    if (guest.findsServerBusy()) {
      return BUSY;
    }
    if (request.writes() && store.isReadOnly(database)) {
      return READ_ONLY;
    }
    String failure = request.writes() ? store.writeFailure(database) : null;
    return failure == null ? null : Failure.unavailable("writes cannot be saved: " + failure);
  }

  /// Whether, memory apart, nothing here could stop a request for a key. The answer serves for a
  /// run of them that arrived together, which count as admitted at one moment.
  boolean waivesChecks(Guest guest) {
    return guest.isUnrestricted()
        && !store.isLoading()
        && store.writeFailure() == null
        && !store.isBacklogged()
        && !guest.findsServerBusy()
        && !guest.isPaused(true);
  }

  /// Evicts if need be, so it comes after the pause, in which nothing may be evicted. Returns
  /// whether the request can run.
  boolean makeRoom(Request request) {
    boolean mayGrow = request.needsMemory() || request.has(Option.CREATES);
    request.hasRoom =
        (!mayGrow && !transaction.shouldEvict(database)) || transaction.admit(database);
    return request.hasRoom || !request.needsMemory();
  }

  /// It may park the connection.
  Freshness freshness(Connection connection) {
    return store.isReadOnly(database) ? connection.freshness() : Freshness.CURRENT;
  }

  /// Whether a write must wait for the disk to catch up.
  boolean isBacklogged() {
    return store.isBacklogged(database);
  }

  private static @Nullable String denial(Guest guest, Request request) {
    Operation operation = request.operation;
    Slice key = operation.hasKey() ? request.key : null;
    String denial = guest.denial(operation.redisCommand(), key);
    if (denial == null && request.has(Option.TOUCHES)) {
      denial = guest.denial(Operation.TOUCH.redisCommand(), key);
    }
    if (denial == null && operation == Operation.GET && request.has(Option.CREATES)) {
      denial = guest.denial(Operation.SET.redisCommand(), key);
    }
    return denial;
  }
}
