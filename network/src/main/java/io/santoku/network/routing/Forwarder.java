package io.santoku.network.routing;

import io.santoku.network.Connection;
import io.santoku.network.Session;
import java.util.function.Supplier;

/// One client's way to the shards. For each shard that it uses, it has a session of its own with
/// the ordinary door on that shard's leader, which may be this node. Only the client's event loop
/// uses it.
///
/// Requests for one shard run in the order in which they were sent, and do not wait for one
/// another's replies. What has certainly not run is sent again when the leader changes.
public interface Forwarder extends AutoCloseable {
  /// Makes forwarders, and serves those of other nodes. Thread-safe.
  interface Source {
    /// `introduction` is asked for whenever a session is opened, and says who the client is.
    Forwarder open(Connection client, String protocol, Supplier<byte[]> introduction);

    /// Every node registers the same protocols.
    void serve(String protocol, Destination destination);
  }

  /// The other end.
  interface Destination {
    /// Called on the connection's event loop, on the shard's leader. It may throw an [Undelivered].
    Session open(int shard, Connection connection, byte[] introduction);
  }

  /// Hears once, on the client's event loop, and never from within [#send].
  interface Outcome {
    /// All that the session wrote for the request, which may be nothing.
    void answered(byte[] reply);

    void failed(Undelivered why);
  }

  /// Sends one or more whole requests. Only if it `isRepeatable` is it sent again when it may have
  /// run. The shard may be [Shard#HOME].
  void send(int shard, byte[] request, boolean isRepeatable, Outcome outcome);

  /// Whether the client may go on sending. If not, it has parked the connection until it may.
  boolean hasRoom();

  /// Has later requests run in new sessions, as when the client has logged in as another user.
  void reintroduce();

  /// Ends the sessions. No outcome is heard afterwards.
  @Override
  void close();
}
