package io.santoku.engine.stream;

/// The terms on which a consumer takes over pending entries, and the taking.
public final class Claim {
  public enum Outcome {
    TAKEN,
    /// It is not pending, or has not been idle for long enough.
    LEFT,
    /// Its entry is gone, so it is now pending no more.
    DROPPED
  }

  private static final long NOT_GIVEN = -1;

  private final StreamValue stream;
  private final StreamConsumer consumer;
  private final PendingEntry pending;
  private long nowMillis;
  private long minIdleMillis;
  private long deliveredMillis;
  private long deliveries;
  private boolean countsAsDelivery;
  private boolean isForced;

  /// It works on whichever group and consumer these handles are on.
  public Claim(ConsumerGroup group, StreamConsumer consumer) {
    this.stream = group.stream;
    this.consumer = consumer;
    this.pending = new PendingEntry(group);
  }

  /// Starts with the usual terms: each entry is delivered once more, now.
  public Claim begin(long minIdle, long now) {
    nowMillis = now;
    minIdleMillis = minIdle;
    deliveredMillis = now;
    deliveries = NOT_GIVEN;
    countsAsDelivery = true;
    isForced = false;
    return this;
  }

  /// A time that cannot be right stands for now, as the client's clock may differ.
  public void setDeliveredMillis(long millis) {
    deliveredMillis = millis < 0 || millis > nowMillis ? nowMillis : millis;
  }

  /// A negative number is as none.
  public void setDeliveries(long count) {
    deliveries = count;
  }

  public void leaveDeliveries() {
    countsAsDelivery = false;
  }

  /// Entries that are not pending are taken too, as if they had been delivered once.
  public void force() {
    isForced = true;
  }

  public Outcome take(StreamId id) {
    if (!stream.contains(id)) {
      return pending.acknowledge(id) ? Outcome.DROPPED : Outcome.LEFT;
    }
    boolean isPending = pending.find(id);
    if (isPending ? isTooRecent() : !isForced) {
      return Outcome.LEFT;
    }
    long counted = (isPending ? pending.deliveries() : 1) + (countsAsDelivery ? 1 : 0);
    pending.assign(consumer, deliveredMillis, deliveries < 0 ? counted : deliveries);
    return Outcome.TAKEN;
  }

  private boolean isTooRecent() {
    return minIdleMillis > 0 && nowMillis - pending.deliveredMillis() < minIdleMillis;
  }
}
