package io.santoku.cluster.forward;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.cluster.transport.LocalPeers;
import io.santoku.cluster.transport.NodeTransport;
import io.santoku.engine.Engine;
import io.santoku.network.ClientLimits;
import io.santoku.network.Connection;
import io.santoku.network.Door;
import io.santoku.network.Network;
import io.santoku.network.OutputLimit;
import io.santoku.network.Session;
import io.santoku.network.Transport;
import io.santoku.network.routing.Cluster;
import io.santoku.network.routing.ClusterNode;
import io.santoku.network.routing.Forwarder;
import io.santoku.network.routing.Standing;
import io.santoku.network.routing.Steering;
import io.santoku.network.routing.Topology;
import io.santoku.network.routing.Undelivered;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/// A node whose two shards have the leader that a test gives them, and a door with no data.
final class ToyNode implements Cluster, AutoCloseable {
  final PeerId id = LocalPeers.unused();
  final NodeTransport transport = LocalPeers.listen(id, "secret", null);
  final LeaderCalls calls = new LeaderCalls(this, transport);
  final Network network;
  final int orderedPort;
  final int matchedPort;

  /// How many requests have run here, and how many times one has been left to wait.
  final AtomicInteger runs = new AtomicInteger();

  final AtomicInteger waits = new AtomicInteger();

  volatile ToyNode leader = this;
  volatile boolean isChanging;

  private final String name;
  private final Engine engine = new Engine(InstantSource.system());
  private final Forwarders forwarders;

  ToyNode(String name) throws IOException {
    this.name = name;
    Duration none = Duration.ZERO;
    var output = new OutputLimit(0, 0, none);
    var limits = new ClientLimits(100, true, none, none, none, 1 << 30, output, output);
    network = new Network(engine.openStore(1, null), Transport.NIO, 1, limits);
    forwarders = new Forwarders(this, network, transport);
    forwarders.serve("ordered", (_, connection, introduction) -> open(connection, introduction));
    forwarders.serve("matched", new Matched());
    orderedPort = listen("ordered");
    matchedPort = listen("matched");
  }

  void cutTunnels() {
    forwarders.close();
  }

  private int listen(String protocol) throws IOException {
    var door =
        new Door() {
          @Override
          public Session open(Connection connection) {
            return new ToyRouter(connection, forwarders, protocol);
          }

          @Override
          public byte[] explain(Refusal refusal) {
            return LineSession.line(refusal);
          }
        };
    var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    return network.listeners().openTcp(network.entranceTo(door, null), address, 16);
  }

  List<Connection> innerConnections() {
    return network.connections().stream().filter(Connection::isInner).toList();
  }

  @Override
  public Topology topology() {
    var copies = new Topology.Copies(leader.describe(), 0, List.of());
    return new Topology(0, describe(), List.of(), copies, List.of(copies, copies));
  }

  @Override
  public Standing standing(int shard) {
    return isChanging ? Standing.CHANGING : equals(leader) ? Standing.LEADS : Standing.FOLLOWS;
  }

  @Override
  public Steering steering() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void close() {
    try (engine;
        transport;
        forwarders) {
      network.close();
    }
  }

  private ClusterNode describe() {
    return new ClusterNode(name, id.toString(), "", "", 0, 0, true);
  }

  private Session open(Connection connection, byte[] introduction) {
    String client = new String(introduction, US_ASCII);
    if (client.equals("stranger")) {
      throw new Undelivered("unknown user", false);
    }
    connection.outbox().write(LineSession.line("greeting"));
    return new ToySession(connection, client);
  }

  /// `block NODE` and `work NODE` never end on that node, but only the second has begun.
  private final class ToySession extends LineSession {
    private final String client;
    private final List<String> postponed = new ArrayList<>();
    private boolean isAtWork;

    ToySession(Connection connection, String client) {
      super(connection);
      this.client = client;
    }

    @Override
    boolean take(String[] words) {
      if (List.of("block", "work").contains(words[0]) && words[1].equals(name)) {
        isAtWork = words[0].equals("work");
        connection.park(true);
        waits.incrementAndGet();
        return false;
      }
      runs.incrementAndGet();
      switch (words[0]) {
        case "quiet" -> {}
        case "echo" -> answer(words[1]);
        case "big" -> answer("x".repeat(Integer.parseInt(words[1])));
        case "later" -> postponed.add(words[1]);
        case "now" -> {
          answer(words[1]);
          postponed.forEach(this::answer);
          postponed.clear();
        }
        default -> answer(client + "@" + name);
      }
      return true;
    }

    @Override
    public boolean hasRequestUnderWay() {
      return isAtWork;
    }

    private void answer(String text) {
      connection.outbox().write(line(text));
    }
  }

  /// A request's last letter is its id, and its reply.
  private final class Matched implements Forwarder.Destination, Forwarder.Matching {
    @Override
    public Session open(int shard, Connection connection, byte[] introduction) {
      return ToyNode.this.open(connection, introduction);
    }

    @Override
    public Forwarder.Matching matching() {
      return this;
    }

    @Override
    public long idOfRequest(byte[] request) {
      return request[request.length - 2];
    }

    @Override
    public int lengthOfReply(byte[] bytes, int offset, int available) {
      return 2;
    }

    @Override
    public long idOfReply(byte[] reply) {
      return reply[0];
    }
  }
}
