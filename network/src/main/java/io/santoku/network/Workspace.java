package io.santoku.network;

import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.stats.Counters;
import java.util.ArrayList;

/// What one thread needs in order to run requests. Each event loop has one for each store, and a
/// door may make another for a thread that takes [loans][Loan].
public final class Workspace implements AutoCloseable {
  private final Allocator allocator;
  private final Transaction transaction;
  private final boolean ownsTransaction;
  private final boolean ownsCounters;
  private final Counters<NetworkCounter>.Local counters;
  private final LoopLoad load;

  /// Made in the running transaction.
  private final ArrayList<Parcel> uncommitted = new ArrayList<>();

  public Workspace(Network network, Store store) {
    this(network, store.newTransaction(), true);
  }

  /// For the same thread as `first`, with which it shares what is counted.
  Workspace(Workspace first, Store store) {
    this.allocator = first.allocator;
    this.transaction = store.newTransaction();
    this.ownsTransaction = true;
    this.ownsCounters = false;
    this.counters = first.counters;
    this.load = first.load;
  }

  /// Around another's transaction, which closes it, and reports each [commit][#committedAt].
  public Workspace(Network network, Transaction borrowed) {
    this(network, borrowed, false);
  }

  private Workspace(Network network, Transaction transaction, boolean ownsTransaction) {
    this.allocator = network.allocator();
    this.transaction = transaction;
    this.ownsTransaction = ownsTransaction;
    this.ownsCounters = true;
    this.counters = network.counters().newLocal();
    this.load = new LoopLoad(counters);
  }

  /// Used by one connection at a time, and never left running between them.
  public Transaction transaction() {
    return transaction;
  }

  public Counters<NetworkCounter>.Local counters() {
    return counters;
  }

  public LoopLoad load() {
    return load;
  }

  /// For buffers that belong to clients, which do not count as data.
  public Allocator allocator() {
    return allocator;
  }

  /// Lets the transaction's parcels go, once that position is safe.
  public void committedAt(long position) {
    if (!uncommitted.isEmpty()) {
      uncommitted.forEach(parcel -> parcel.commitAt(position));
      uncommitted.clear();
    }
  }

  @Override
  public void close() {
    if (ownsTransaction) {
      transaction.close();
    }
    if (ownsCounters) {
      counters.close();
    }
  }

  /// Commits, and holds a client's replies and the transaction's parcels until what it saw is safe.
  void commit(Outbox outbox) {
    try {
      outbox.dependOn(transaction.commit());
    } finally {
      committedAt(outbox.dependency());
    }
  }

  Parcel newParcel(int length, Outbox sender) {
    if (!transaction.isRunning()) {
      return new Parcel(allocator, length, sender.dependency());
    }
    var parcel = new Parcel(allocator, length, Parcel.UNCOMMITTED);
    uncommitted.add(parcel);
    return parcel;
  }
}
