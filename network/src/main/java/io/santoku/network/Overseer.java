package io.santoku.network;

/// Holds one [Connection] to its [ClientLimits] on unsent replies and on idleness.
final class Overseer {
  private static final int MAX_OUTPUT_BYTES_BEFORE_LOGIN = 64 << 10;

  final ClientTimers timers = new ClientTimers(System.nanoTime());

  private final Connection connection;
  private final Outbox outbox;

  private volatile boolean isSubscriber;

  Overseer(Connection connection, Outbox outbox) {
    this.connection = connection;
    this.outbox = outbox;
  }

  void setSubscriber(boolean isSubscriber) {
    this.isSubscriber = isSubscriber;
  }

  /// Any thread may ask.
  OutputLimit outputLimit() {
    return isSubscriber ? connection.limits().subscriberOutput() : connection.limits().output();
  }

  /// Whether so many replies are unsent that no further request should run.
  boolean demandsPause() {
    return outbox.unsentBytes() != 0 && isBackedUp(1);
  }

  boolean allowsPauseToEnd() {
    return !isBackedUp(2);
  }

  /// Returns false if it has dropped the client, whose unsent replies have long been too many.
  boolean reviewOutput(long nowNanos) {
    OutputLimit limit = outputLimit();
    boolean isOver = limit.softBytes() != 0 && outbox.unsentBytes() > limit.softBytes();
    if (timers.hasLasted(isOver, nowNanos, limit.softTime())) {
      connection.drop(
          NetworkCounter.DROPPED_FOR_OUTPUT, "its unsent replies stayed over the soft limit");
      return false;
    }
    return true;
  }

  /// Closes a socket whose client has long neither read nor sent anything.
  ///
  /// @param isKeptWaiting whether the server has yet to answer it
  void reviewSilence(long nowNanos, boolean isKeptWaiting) {
    ClientLimits limits = connection.limits();
    if (outbox.hasInFlight()) {
      if (timers.hasBeenIdleFor(limits.stallTimeout(), nowNanos)) {
        connection.drop(NetworkCounter.DROPPED_FOR_OUTPUT, "it has stopped reading its replies");
      }
    } else if (isKeptWaiting || !outbox.isEmpty()) {
      timers.active();
    } else if (!isSubscriber && timers.hasBeenIdleFor(limits.idleTimeout(), nowNanos)) {
      connection.close();
    }
  }

  /// Whether the unsent replies pass the size at which the client is paused, divided by `divisor`.
  private boolean isBackedUp(int divisor) {
    return outbox.exceeds(outputLimit().pauseAtBytes() / divisor)
        || (outbox.unsentCapacity() > MAX_OUTPUT_BYTES_BEFORE_LOGIN / divisor
            && connection.mustLogIn());
  }
}
