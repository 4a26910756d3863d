package io.santoku.network.routing;

import io.santoku.network.Connection;
import io.santoku.network.Session;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One client's way to the shards. For each shard that it uses, it has a session of its own with
/// the ordinary door on that shard's leader, which may be this node. Only the client's event loop
/// uses it.
///
/// Requests for one shard run in the order in which they were sent, and do not wait for one
/// another's replies. What has certainly not run is sent again when the leader changes.
///
/// The client's connection stays open until every outcome is heard, and is flushed after each. So
/// while a request may block for ever, park it with `park(true)`, which lets it close if the client
/// leaves.
public interface Forwarder extends AutoCloseable {
  /// Makes forwarders, and serves those of other nodes. Thread-safe.
  interface Source {
    /// `introduction` says who the client is: see [Introduction]. It is asked for at the first
    /// [#send], and at the first after each [#reintroduce].
    Forwarder open(Connection client, String protocol, Supplier<byte[]> introduction);

    /// Every node registers the same protocols.
    void serve(String protocol, Destination destination);
  }

  /// The other end.
  interface Destination {
    /// Called on the connection's event loop, on the shard's leader. It may throw an [Undelivered].
    /// A greeting that it writes is thrown away.
    Session open(int shard, Connection connection, byte[] introduction);

    /// Null if a session has written a request's reply by the time that it has consumed it.
    default @Nullable Matching matching() {
      return null;
    }
  }

  /// For a protocol whose replies come in any order. Each [#send] is then one request, which gets
  /// one reply. One whose id is still unanswered in its session waits until it is.
  interface Matching {
    long idOfRequest(byte[] request);

    /// Of the reply that starts there, or -1 if `available` bytes are too few to tell.
    int lengthOfReply(byte[] bytes, int offset, int available);

    long idOfReply(byte[] reply);
  }

  /// Hears once, on the client's event loop, and never from within [#send].
  interface Outcome {
    /// All that the session wrote for the request, which may be nothing.
    void answered(byte[] reply);

    void failed(Undelivered why);

    /// Its session has ended, as when it was blocked and the leader changed. Returns what to send
    /// to the next one, such as the same with less of a timeout, or null to have it fail.
    default byte @Nullable [] resending(byte[] request) {
      return request;
    }
  }

  /// Sends one or more whole requests, which have not run only if none of them has. Only if it
  /// `isRepeatable` is it sent again when it may have run. The shard may be [Shard#HOME].
  void send(int shard, byte[] request, boolean isRepeatable, Outcome outcome);

  /// Whether the client may go on sending. If not, it has parked the connection until it may.
  boolean hasRoom();

  /// The client's one, for a protocol that answers in order. Shards are made to wait while it holds
  /// too much.
  ReplyOrder replies();

  /// Has later requests run in new sessions, as when the client has logged in as another user.
  /// Earlier ones still run first, and as they were introduced.
  void reintroduce();

  /// Ends the sessions. No outcome is heard afterwards.
  @Override
  void close();
}
