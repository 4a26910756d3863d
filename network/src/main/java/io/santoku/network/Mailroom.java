package io.santoku.network;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.netty.channel.EventLoop;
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

  private final Runnable deliverAnnounced = this::deliverAnnounced;

  /// Under the lock.
  private List<Connection> announced = new ArrayList<>();

  /// Those whose next parcel is still in another thread's transaction.
  private final Set<Connection> awaitingCommit = new LinkedHashSet<>();

  Mailroom(EventLoop loop) {
    this.loop = loop;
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
