package io.santoku.cluster.forward;

import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.santoku.cluster.transport.NodeTransport;
import io.santoku.cluster.transport.Streams;
import io.santoku.network.Connection;
import io.santoku.network.Network;
import io.santoku.network.Worker;
import io.santoku.network.routing.Cluster;
import io.santoku.network.routing.Forwarder;
import io.santoku.network.routing.Standing;
import io.santoku.network.routing.Undelivered;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A node's two parts in forwarding: it sends its clients' requests, and serves others'.
public final class Forwarders implements Forwarder.Source, AutoCloseable {
  private static final Forwarder.Destination NOWHERE =
      (_, _, _) -> {
        throw new Undelivered("the shard's leader does not serve this protocol", false);
      };

  private static final int WORKERS_PER_LOOP = 2;
  private static final int MAX_SECONDS_TO_CLOSE = 5;

  /// One worker's, by the name of the node that each leads to.
  private static final class Tunnels implements Worker.Local {
    final Map<String, OutgoingTunnel> byNode = new HashMap<>();

    @Override
    public void close() {}
  }

  private final AtomicBoolean hasCaughtUp = new AtomicBoolean();
  private final Cluster cluster;
  private final Streams streams;
  private final EventLoopGroup loops;
  private final Map<String, Forwarder.Destination> destinations = new ConcurrentHashMap<>();

  public Forwarders(Cluster cluster, Network network, NodeTransport transport) {
    this.cluster = cluster;
    this.streams = transport.streams();
    this.loops =
        new MultiThreadIoEventLoopGroup(
            Math.ceilDiv(network.loopCount(), WORKERS_PER_LOOP),
            new DefaultThreadFactory("santoku-tunnel", true),
            NioIoHandler.newFactory());
    var accepted = new AtomicInteger();
    streams.accept(
        loops,
        loop -> new IncomingTunnel(this, network.worker(accepted.getAndIncrement()), loop).wire);
  }

  @Override
  public Forwarder open(Connection client, String protocol, Supplier<byte[]> introduction) {
    return new ClientForwarder(this, client, protocol, introduction);
  }

  @Override
  public void serve(String protocol, Forwarder.Destination destination) {
    destinations.put(protocol, destination);
  }

  /// After the network.
  @Override
  public void close() {
    var _ =
        loops
            .shutdownGracefully(0, MAX_SECONDS_TO_CLOSE, TimeUnit.SECONDS)
            .awaitUninterruptibly(MAX_SECONDS_TO_CLOSE, TimeUnit.SECONDS);
  }

  Vetting vet(Connection client) {
    return new Vetting(client, hasCaughtUp);
  }

  /// To wherever the shard's leader is. Null if that is unknown.
  @Nullable Passage openPassage(Worker worker, Opening opening, Passage.Listener listener) {
    Passage here = openHere(worker, opening, listener);
    if (here != null) {
      return here;
    }
    String leader = Leaders.elsewhere(cluster, opening.shard());
    return leader == null ? null : tunnelTo(leader, worker).open(opening, listener);
  }

  /// Null unless this node leads the shard.
  @Nullable Passage openHere(Worker worker, Opening opening, Passage.Listener listener) {
    if (cluster.standing(opening.shard()) != Standing.LEADS) {
      return null;
    }
    Forwarder.Destination destination = destinations.getOrDefault(opening.protocol(), NOWHERE);
    return new ShardSession(cluster, worker, destination, opening, listener);
  }

  private OutgoingTunnel tunnelTo(String node, Worker worker) {
    Map<String, OutgoingTunnel> tunnels = worker.local(Tunnels.class, _ -> new Tunnels()).byNode;
    OutgoingTunnel tunnel = tunnels.get(node);
    if (tunnel == null || tunnel.isSpent()) {
      tunnels.values().removeIf(OutgoingTunnel::isSpent);
      tunnel = new OutgoingTunnel(worker, loops.next());
      tunnels.put(node, tunnel);
      tunnel.connect(streams, node);
    }
    return tunnel;
  }
}
