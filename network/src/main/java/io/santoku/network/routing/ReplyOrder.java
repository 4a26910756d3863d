package io.santoku.network.routing;

import io.santoku.network.Connection;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/// Writes a client's replies in the order of its requests, whenever they come. Only its event loop
/// uses it.
public final class ReplyOrder {
  private static final int MAX_PLACES = 4096;
  private static final int MAX_HELD_BYTES = 4 << 20;

  /// Where one reply belongs.
  public final class Place {
    private byte @Nullable [] reply;
    private int countedBytes;

    private Place() {}

    /// Counts bytes that are kept elsewhere until it is filled.
    public void hold(int bytes) {
      heldBytes += bytes - countedBytes;
      countedBytes = bytes;
    }

    /// Once. The reply may be empty.
    public void fill(byte[] bytes) {
      reply = bytes;
      hold(bytes.length);
      writeWhatIsDue();
    }

    /// For a failure that no reply may tell of: the client gets the earlier replies, and is then
    /// disconnected.
    public void hangUp() {
      connection.closeAfterReplies();
      for (boolean isQueued = places.contains(this); isQueued; ) {
        isQueued = !places.removeLast().equals(this);
        connection.addOwedReplies(-1);
      }
      connection.flushSoon();
      hasHungUp = true;
    }
  }

  private final Connection connection;
  private final Deque<Place> places = new ArrayDeque<>();
  private long heldBytes;
  private boolean awaitsRoom;
  private boolean awaitsAll;
  private boolean hasHungUp;

  public ReplyOrder(Connection connection) {
    this.connection = connection;
  }

  /// The place after all so far.
  public Place reserve() {
    var place = new Place();
    if (!hasHungUp) {
      places.add(place);
      connection.addOwedReplies(1);
    }
    return place;
  }

  /// For a reply that is known already.
  public void add(byte[] reply) {
    reserve().fill(reply);
  }

  /// If so, a reply may be written straight to the outbox.
  public boolean isEmpty() {
    return places.isEmpty();
  }

  /// Whether it [is empty][#isEmpty]. If not, it parks the connection until it is.
  ///
  /// @param mayLastForever as for [Connection#park]
  public boolean isEmptyOrParks(boolean mayLastForever) {
    awaitsAll = !places.isEmpty();
    if (awaitsAll) {
      connection.park(mayLastForever);
    }
    return !awaitsAll;
  }

  /// Whether the client may start another request. If not, it parks the connection until it may.
  public boolean hasRoom() {
    awaitsRoom = places.size() >= MAX_PLACES || holdsTooMuch();
    if (awaitsRoom) {
      connection.park(false);
    }
    return !awaitsRoom;
  }

  /// Whether many bytes wait for an earlier reply.
  public boolean holdsTooMuch() {
    return heldBytes > MAX_HELD_BYTES;
  }

  private void writeWhatIsDue() {
    for (Place first = places.peek(); first != null && first.reply != null; first = places.peek()) {
      places.remove();
      heldBytes -= first.reply.length;
      connection.addOwedReplies(-1);
      if (!connection.isClosed()) {
        connection.outbox().write(first.reply);
        connection.flushSoon();
      }
    }
    if ((awaitsAll && places.isEmpty())
        || (awaitsRoom && places.size() <= MAX_PLACES / 2 && !holdsTooMuch())) {
      awaitsAll = false;
      awaitsRoom = false;
      connection.wake();
    }
  }
}
