package io.santoku.network;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.netty.channel.Channel;
import io.santoku.engine.Transaction;
import io.santoku.engine.lock.Waiter;
import org.jspecify.annotations.Nullable;

/// How a [Connection] waits without blocking its event loop: it is *parked*, and its request is
/// offered again when it is resumed. Meanwhile it may have a place in the queue for locks.
final class Parking {
  private static final int POLL_MICROS = 50;
  private static final int RETRY_MICROS = 500;

  private record Place(Transaction transaction, Waiter waiter) {}

  private final Connection connection;
  private final Channel channel;
  private final Runnable resume;
  private @Nullable Place place;
  private boolean isParked;
  private boolean mayLastForever;

  Parking(Connection connection, Channel channel, Runnable resume) {
    this.connection = connection;
    this.channel = channel;
    this.resume = resume;
  }

  boolean isParked() {
    return isParked;
  }

  boolean mayLastForever() {
    return mayLastForever;
  }

  /// See [Connection#tryBegin].
  boolean tryBegin(Transaction transaction) {
    return (place == null && transaction.tryBegin()) || tryBeginInQueue(transaction);
  }

  void untilWoken(boolean isOpenEnded) {
    leaveQueue();
    isParked = true;
    mayLastForever = isOpenEnded;
  }

  /// It keeps its place in the queue.
  void untilOthersHaveRun() {
    // A scheduled task waits for the next round of I/O; a plain one might not.
    parkFor(0);
  }

  /// For as long as another thread's transaction may take.
  void briefly() {
    leaveQueue();
    parkFor(POLL_MICROS);
  }

  void untilRetry() {
    leaveQueue();
    parkFor(RETRY_MICROS);
  }

  void end() {
    isParked = false;
    mayLastForever = false;
  }

  void leaveQueue() {
    if (place != null) {
      place.transaction.leaveQueue(place.waiter);
      place = null;
    }
  }

  private boolean tryBeginInQueue(Transaction transaction) {
    Place queued =
        place != null ? place : new Place(transaction, transaction.joinQueue(connection::wake));
    if (transaction.tryBegin(queued.waiter)) {
      place = null;
      return true;
    }
    place = queued;
    isParked = true;
    if (queued.waiter.hasTurn()) {
      parkFor(POLL_MICROS);
    }
    return false;
  }

  private void parkFor(int micros) {
    isParked = true;
    var _ = channel.eventLoop().schedule(resume, micros, MICROSECONDS);
  }
}
