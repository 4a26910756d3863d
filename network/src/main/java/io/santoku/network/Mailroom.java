package io.santoku.network;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.netty.channel.EventLoop;
import io.santoku.engine.memory.Allocator;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;

/// One event loop's part in moving [parcels][Parcel]. However many arrive while the loop is busy,
/// it is woken once, and makes one write to each connection.
final class Mailroom {
  private static final int COMMIT_POLL_MICROS = 100;

  private final EventLoop loop;
  private final Allocator allocator;
  private final Runnable deliverAnnounced = this::deliverAnnounced;

  /// Under the lock.
  private List<Connection> announced = new ArrayList<>();

  /// Those whose next parcel is still in another thread's transaction.
  private final Set<Connection> awaitingCommit = new LinkedHashSet<>();

  /// Made in this loop's running transaction.
  private final ArrayList<Parcel> uncommitted = new ArrayList<>();

  Mailroom(EventLoop loop, Allocator allocator) {
    this.loop = loop;
    this.allocator = allocator;
  }

  /// Says that a connection has parcels. Any thread may call it.
  void announce(Connection connection) {
    synchronized (this) {
      announced.add(connection);
      if (announced.size() > 1) {
        return;
      }
    }
    try {
      loop.execute(deliverAnnounced);
    } catch (RejectedExecutionException stopping) {
      // The loop closes every inbox as it stops.
    }
  }

  Parcel newUncommittedParcel(int length) {
    var parcel = new Parcel(allocator, length, Parcel.UNCOMMITTED);
    uncommitted.add(parcel);
    return parcel;
  }

  void committedAt(long position) {
    if (!uncommitted.isEmpty()) {
      uncommitted.forEach(parcel -> parcel.commitAt(position));
      uncommitted.clear();
    }
  }

  private void deliverAnnounced() {
    List<Connection> connections;
    synchronized (this) {
      connections = announced;
      announced = new ArrayList<>();
    }
    for (Connection connection : connections) {
      connection.inbox().expectMore();
      deliverTo(connection);
    }
  }

  private void deliverTo(Connection connection) {
    try {
      if (!connection.sendParcels()
          && awaitingCommit.add(connection)
          && awaitingCommit.size() == 1) {
        var _ = loop.schedule(this::retry, COMMIT_POLL_MICROS, MICROSECONDS);
      }
    } catch (RuntimeException | Error cause) {
      connection.failed(cause);
    }
  }

  private void retry() {
    List<Connection> connections = List.copyOf(awaitingCommit);
    awaitingCommit.clear();
    connections.forEach(this::deliverTo);
  }
}
