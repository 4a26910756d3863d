package io.santoku.cluster.forward;

import io.santoku.network.Connection;
import io.santoku.network.routing.Forwarder;
import io.santoku.network.routing.ReplyOrder;
import io.santoku.network.routing.Undelivered;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One client's [Lane]s. It bounds the requests that are on their way, and has the shards send
/// replies no faster than the client takes them.
final class ClientForwarder implements Forwarder {
  private static final int MAX_ERRANDS = 2048;
  private static final int MAX_REQUEST_BYTES = 4 << 20;
  private static final int MAX_UNSENT_BYTES = 8 << 20;
  private static final int MAX_REPEATS = 3;
  private static final int SLOW_CLIENT_POLL_MILLIS = 5;

  private final Forwarders source;
  private final Connection connection;
  private final String protocol;
  private final Supplier<byte[]> introducer;
  private final ReplyOrder replies;
  private final Vetting vetting;
  private final Map<Integer, Lane> lanes = new HashMap<>();
  private byte @Nullable [] introduction;
  private long nextSerial;
  private int errands;
  private long requestBytes;
  private boolean awaitsRoom;
  private boolean willAcknowledge;
  private boolean isClosed;

  ClientForwarder(
      Forwarders source, Connection connection, String protocol, Supplier<byte[]> introducer) {
    this.source = source;
    this.connection = connection;
    this.protocol = protocol;
    this.introducer = introducer;
    this.vetting = source.vet(connection);
    this.replies = new ReplyOrder(connection);
  }

  @Override
  public void send(int shard, byte[] request, boolean isRepeatable, Outcome outcome) {
    Errand errand = newErrand(request, outcome);
    errand.repeatsLeft = isRepeatable ? MAX_REPEATS : 0;
    laneTo(shard).add(errand);
  }

  @Override
  public boolean hasRoom() {
    awaitsRoom = errands >= MAX_ERRANDS || requestBytes >= MAX_REQUEST_BYTES;
    if (awaitsRoom) {
      connection.park(false);
    }
    return !awaitsRoom && replies.hasRoom();
  }

  @Override
  public ReplyOrder replies() {
    return replies;
  }

  @Override
  public void reintroduce() {
    introduction = null;
  }

  @Override
  public void close() {
    isClosed = true;
    lanes.values().forEach(Lane::close);
    connection.addOwedReplies(-errands);
    errands = 0;
  }

  boolean isClosed() {
    return isClosed;
  }

  private Errand newErrand(byte[] request, Outcome outcome) {
    if (request.length == 0) {
      throw new IllegalArgumentException("a forwarded request must not be empty");
    }
    if (introduction == null) {
      // A copy, since lanes tell by identity that the client has been introduced again.
      introduction = introducer.get().clone();
    }
    errands++;
    requestBytes += request.length;
    connection.addOwedReplies(1);
    return new Errand(nextSerial++, introduction, request, outcome);
  }

  /// Null if no leader is known, or the client is yet to be vetted.
  @Nullable Passage openPassage(int shard, byte[] introduced, Passage.Listener listener) {
    var opening = new Opening(protocol, shard, connection.endpoints(), introduced);
    return vetting.hasPassed() ? source.openPassage(connection.worker(), opening, listener) : null;
  }

  void answer(Errand errand, byte[] reply) {
    settle(errand, () -> errand.outcome.answered(reply));
  }

  void fail(Errand errand, Undelivered why) {
    settle(errand, () -> errand.outcome.failed(why));
  }

  byte @Nullable [] resending(Errand errand) {
    return isClosed ? null : errand.outcome.resending(errand.request);
  }

  /// While replies pile up behind a missing one, only the lane that owes the oldest may go on.
  boolean takesRepliesFrom(Lane lane) {
    return connection.unsentBytes() <= MAX_UNSENT_BYTES
        && (!replies.holdsTooMuch()
            || lanes.values().stream()
                .allMatch(other -> other.oldestSerial() >= lane.oldestSerial()));
  }

  void acknowledgeLater() {
    if (!willAcknowledge) {
      willAcknowledge = true;
      schedule(this::acknowledge, SLOW_CLIENT_POLL_MILLIS);
    }
  }

  void schedule(Runnable action, long delayMillis) {
    if (!isClosed) {
      var _ = connection.schedule(action, delayMillis);
    }
  }

  private void acknowledge() {
    willAcknowledge = false;
    for (Lane lane : lanes.values()) {
      if (!lane.acknowledge()) {
        acknowledgeLater();
      }
    }
  }

  private void settle(Errand errand, Runnable telling) {
    if (isClosed) {
      return;
    }
    errands--;
    requestBytes -= errand.countedBytes;
    connection.addOwedReplies(-1);
    try {
      telling.run();
    } catch (RuntimeException | Error cause) {
      connection.failed(cause);
    }
    connection.flushSoon();
    if (awaitsRoom && errands <= MAX_ERRANDS / 2 && requestBytes <= MAX_REQUEST_BYTES / 2) {
      awaitsRoom = false;
      connection.wake();
    }
  }

  private Lane laneTo(int shard) {
    return lanes.computeIfAbsent(shard, number -> new Lane(this, number));
  }
}
