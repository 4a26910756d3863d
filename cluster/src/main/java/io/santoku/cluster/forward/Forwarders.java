package io.santoku.cluster.forward;

import io.santoku.cluster.transport.NodeTransport;
import io.santoku.network.Connection;
import io.santoku.network.Network;
import io.santoku.network.Worker;
import io.santoku.network.routing.Cluster;
import io.santoku.network.routing.Forwarder;
import io.santoku.network.routing.Standing;
import io.santoku.network.routing.Undelivered;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A node's two parts in forwarding: it sends its clients' requests, and serves others'.
public final class Forwarders implements Forwarder.Source, AutoCloseable {
  private static final Forwarder.Destination NOWHERE =
      (_, _, _) -> {
        throw new Undelivered("the shard's leader does not serve this protocol", false);
      };

  private final Cluster cluster;
  private final Map<String, Forwarder.Destination> destinations = new ConcurrentHashMap<>();

  public Forwarders(Cluster cluster, Network network, NodeTransport transport) {
    this.cluster = cluster;
  }

  @Override
  public Forwarder open(Connection client, String protocol, Supplier<byte[]> introduction) {
    return new ClientForwarder(this, client, protocol, introduction);
  }

  @Override
  public void serve(String protocol, Forwarder.Destination destination) {
    destinations.put(protocol, destination);
  }

  @Override
  public void close() {}

  /// To wherever the shard's leader is. Null if that is unknown.
  @Nullable Passage openPassage(Worker worker, Opening opening, Passage.Listener listener) {
    return cluster.standing(opening.shard()) == Standing.LEADS
        ? openHere(worker, opening, listener)
        : null;
  }

  Passage openHere(Worker worker, Opening opening, Passage.Listener listener) {
    Forwarder.Destination destination = destinations.getOrDefault(opening.protocol(), NOWHERE);
    return new ShardSession(cluster, worker, destination, opening, listener);
  }
}
