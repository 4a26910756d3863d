package io.santoku.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.cluster.ReplicaSet;
import io.santoku.cluster.member.Addresses;
import io.santoku.cluster.member.Handover;
import io.santoku.cluster.member.Report;
import io.santoku.cluster.member.View;
import io.santoku.engine.Role;
import io.santoku.network.Network;
import io.santoku.redis.RedisDoor;
import io.santoku.redis.sentinel.SentinelDoor;
import io.santoku.redis.sentinel.SentinelHost;
import io.santoku.redis.sentinel.Topology;
import io.santoku.server.config.RaftSettings;
import io.santoku.server.config.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// Shows a [ReplicaSet] to a [SentinelDoor].
final class SentinelService implements SentinelHost {
  private static final String FAILOVER = "sentinel.failover";
  private static final Duration ASKING_PATIENCE = Duration.ofSeconds(5);

  private final Settings settings;
  private final ReplicaSet set;
  private @Nullable SentinelDoor opened;

  /// Every node has one, since any may be the leader that another's client wants replaced.
  SentinelService(Settings settings, ReplicaSet set) {
    this.settings = settings;
    this.set = set;
    set.transport()
        .handle(FAILOVER, _ -> CompletableFuture.completedFuture(handOver().getBytes(UTF_8)));
  }

  synchronized SentinelDoor newDoor(Network network, RedisDoor redis) {
    var door = new SentinelDoor(this, topology(null), network, redis, redis);
    set.membership().addObserver(() -> door.show(topology(door.topology().master())));
    opened = door;
    return door;
  }

  synchronized void close() {
    if (opened != null) {
      opened.close();
    }
  }

  @Override
  public String masterName() {
    return settings.get(RaftSettings.SENTINEL_MASTER_NAME);
  }

  @Override
  public long downAfterMillis() {
    return set.membership().aliveMillis();
  }

  @Override
  public CompletableFuture<String> beginFailover() {
    View.Member leader = set.membership().view().leader();
    if (leader == null || set.store().role() == Role.PRIMARY) {
      return CompletableFuture.completedFuture(handOver());
    }
    return set.transport()
        .ask(leader.id(), FAILOVER, new byte[0], ASKING_PATIENCE)
        .thenApply(error -> new String(error, UTF_8))
        .exceptionally(_ -> "ERR The leader does not answer");
  }

  private String handOver() {
    if (set.store().role() != Role.PRIMARY) {
      return "INPROG There is no leader now, and the nodes elect one as soon as they can";
    } else if (Handover.candidates(set.membership().view()).isEmpty()) {
      return "NOGOODSLAVE No suitable replica to promote";
    }
    return set.handover().begin(null, Duration.ofMillis(FAILOVER_TIMEOUT_MILLIS))
        ? ""
        : "INPROG Failover already in progress";
  }

  private Topology topology(Topology.@Nullable Node lastMaster) {
    View view = set.membership().view();
    Report.Raft own = view.self().raft();
    PeerId leader = servingLeader(view);
    Topology.Node master = lastMaster == null ? null : lastMaster.asDown();
    var nodes = new ArrayList<Topology.Node>();
    for (View.Member member : view.members()) {
      Report report = member.report();
      if (report != null && report.addresses().redisPort() != 0) {
        Addresses addresses = report.addresses();
        nodes.add(
            new Topology.Node(
                idOf(member.id()),
                addresses.host(),
                addresses.redisPort(),
                addresses.sentinelPort(),
                member.isVoter(),
                !member.isAlive(),
                member.isAlive() && leader != null && leader.equals(report.raft().leader()),
                report.raft().appliedIndex(),
                member.silentMillis()));
        master = member.id().equals(leader) ? nodes.getLast() : master;
      }
    }
    return new Topology(
        idOf(view.self().id()), nodes, master, own.term(), own.voters().size() / 2 + 1);
  }

  /// One that this node follows, or is, and that has said that it takes writes.
  private static @Nullable PeerId servingLeader(View view) {
    View.Member leader = view.leader();
    Report report = leader == null || !leader.isAlive() ? null : leader.report();
    return report != null && report.isLeading() ? report.id() : null;
  }

  /// The same on every node, and after a restart.
  private static String idOf(PeerId node) {
    String digits =
        UUID.nameUUIDFromBytes(node.toString().getBytes(UTF_8)).toString().replace("-", "");
    return digits + digits.substring(0, 8);
  }
}
