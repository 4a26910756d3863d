package io.santoku.server;

import io.santoku.cluster.ReplicaSet;
import io.santoku.cluster.member.Report;
import io.santoku.cluster.member.Stage;
import io.santoku.cluster.member.View;
import io.santoku.console.host.Vitals.Readiness;
import io.santoku.console.host.Vitals.Replication;
import io.santoku.console.host.Vitals.Sharding;
import io.santoku.network.routing.Cluster;
import io.santoku.network.routing.ClusterNode;
import io.santoku.network.routing.Steering;
import io.santoku.network.routing.Topology;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// What monitoring reads of a node's part in a replica set or a cluster.
final class MemberVitals {
  private final ReplicaSet set;
  private final @Nullable Cluster cluster;

  MemberVitals(SetService set, @Nullable ClusterService cluster) {
    this.set = set.set();
    this.cluster = cluster == null ? null : cluster.routing().cluster();
  }

  Readiness readiness() {
    Report self = set.membership().view().self();
    if (hasFailed()) {
      return new Readiness(false, "a failure has stopped it, and its log says why");
    } else if (self.stage() != Stage.MEMBER) {
      return new Readiness(false, "its state is " + SetControl.stateOf(self));
    } else if (cluster != null) {
      return readiness(cluster, knowsLeader(self));
    }
    return knowsLeader(self)
        ? new Readiness(true, SetControl.stateOf(self))
        : new Readiness(false, "it knows no leader");
  }

  /// Whether it is out until a restart, as after a write that its disk refused. A shard's copy that
  /// fails does not count, since the cluster replaces that.
  boolean hasFailed() {
    return set.replica().failure() != null;
  }

  Replication replication() {
    View view = set.membership().view();
    Report self = view.self();
    List<View.Member> voters = view.members().stream().filter(View.Member::isVoter).toList();
    return new Replication(
        SetControl.stateOf(self),
        self.isLeading(),
        knowsLeader(self),
        self.raft().term(),
        self.raft().appliedIndex(),
        Math.max(view.furthestAppliedIndex() - self.raft().appliedIndex(), 0),
        voters.size(),
        (int) voters.stream().filter(View.Member::isAlive).count());
  }

  @Nullable Sharding sharding() {
    if (cluster == null) {
      return null;
    }
    Topology topology = cluster.topology();
    Steering.Status status = cluster.steering().status();
    List<Steering.NodeStatus> own =
        status.nodes().stream()
            .filter(each -> each.node().name().equals(topology.self().name()))
            .toList();
    return new Sharding(
        topology.nodes().size(),
        (int) topology.nodes().stream().filter(ClusterNode::isAlive).count(),
        topology.shards().size(),
        (int) topology.shards().stream().filter(shard -> !hasLiveLeader(shard)).count(),
        own.stream().mapToInt(Steering.NodeStatus::copies).sum(),
        own.stream().mapToInt(Steering.NodeStatus::leaders).sum(),
        status.moves().size(),
        status.movesLeft());
  }

  /// One shard is enough: were all needed, the loss of one would take every node out of service.
  private static Readiness readiness(Cluster cluster, boolean isInTouch) {
    List<Topology.Copies> shards = cluster.topology().shards();
    long reached =
        IntStream.range(0, shards.size())
            .filter(shard ->
                switch (cluster.standing(shard)) {
                  case LEADS -> true;
                  case CHANGING -> false;
                  case FOLLOWS -> hasLiveLeader(shards.get(shard));
                  // Of such a shard it knows only what the placement group's leader tells it.
                  case ABSENT -> isInTouch && hasLiveLeader(shards.get(shard));
                })
            .count();
    return new Readiness(reached > 0, "it reaches " + reached + " of " + shards.size() + " shards");
  }

  private static boolean knowsLeader(Report self) {
    return self.raft().leader() != null;
  }

  private static boolean hasLiveLeader(Topology.Copies shard) {
    ClusterNode leader = shard.leader();
    return leader != null && leader.isAlive();
  }
}
