package io.santoku.cluster.shard;

import com.alipay.sofa.jraft.Node;
import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.cluster.copy.LocalCopies;
import io.santoku.cluster.copy.ShardReplica;
import io.santoku.cluster.gossip.Knowledge;
import io.santoku.cluster.gossip.Lead;
import io.santoku.cluster.placement.Copy;
import io.santoku.cluster.placement.PlacedNode;
import io.santoku.cluster.placement.Placement;
import io.santoku.cluster.placement.Profile;
import io.santoku.cluster.replica.Leadership;
import io.santoku.cluster.replica.Replica;
import io.santoku.engine.Role;
import io.santoku.engine.shard.Shard;
import io.santoku.network.routing.ClusterNode;
import io.santoku.network.routing.Standing;
import io.santoku.network.routing.Topology;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Turns what a node knows into what its doors read for each request. One thread refreshes it.
final class Outlook {
  private final ClusterOptions options;
  private final String selfId;
  private final Knowledge knowledge;
  private final Replica home;
  private final LocalCopies copies;

  /// Since when each shard has been without a leader.
  private final Map<Integer, Long> unsettledNanos = new HashMap<>();

  private volatile Topology topology;

  /// The shards that have been so for too long to wait for. Never changed once it is published.
  private volatile Set<Integer> overdue = Set.of();

  Outlook(
      ClusterOptions options,
      String selfId,
      Knowledge knowledge,
      Replica home,
      LocalCopies copies) {
    this.options = options;
    this.selfId = selfId;
    this.knowledge = knowledge;
    this.home = home;
    this.copies = copies;
    this.topology = survey(List.of(), false);
  }

  Topology topology() {
    return topology;
  }

  Standing standing(int shard) {
    Replica replica = replicaOf(shard);
    if (replica != null) {
      // In this order: a handover that is over has changed the role already.
      boolean isHandingOver = replica.isHandingOver();
      if (replica.store().role() == Role.PRIMARY) {
        return isHandingOver ? Standing.CHANGING : Standing.LEADS;
      }
    }
    Topology known = topology;
    if (shard < known.shards().size()
        && isUnsettled(known, shard, replica)
        && !overdue.contains(shard)) {
      return Standing.CHANGING;
    }
    return replica == null || replica.store().isLoading() ? Standing.ABSENT : Standing.FOLLOWS;
  }

  /// @param isInTouch whether the home's leader still tells this node which nodes are alive
  void refresh(List<PeerId> homeVoters, boolean isInTouch) {
    Topology surveyed = survey(homeVoters, isInTouch);
    if (!surveyed.equals(topology)) {
      topology = surveyed;
    }
    long now = System.nanoTime();
    var late = new HashSet<Integer>();
    for (int shard = Shard.HOME; shard < surveyed.shards().size(); shard++) {
      Replica replica = replicaOf(shard);
      if ((replica != null && replica.store().role() == Role.PRIMARY)
          || !isUnsettled(surveyed, shard, replica)) {
        unsettledNanos.remove(shard);
      } else if (now - unsettledNanos.computeIfAbsent(shard, _ -> now)
          > options.electionPatience().toNanos()) {
        late.add(shard);
      }
    }
    overdue = late;
  }

  private @Nullable Replica replicaOf(int shard) {
    if (shard == Shard.HOME) {
      return home;
    }
    ShardReplica local = copies.get(shard);
    return local == null ? null : local.replica();
  }

  /// For a shard that this node does not serve: whether it has no leader to send clients to.
  private static boolean isUnsettled(Topology topology, int shard, @Nullable Replica replica) {
    Topology.Copies known = topology.copiesOf(shard);
    ClusterNode leader = known.leader();
    if (leader == null || !leader.isAlive() || leader.name().equals(topology.self().name())) {
      return true;
    } else if (replica == null) {
      return false;
    }
    // The copy here knows first.
    Leadership local = replica.leadership();
    Node raft = replica.node();
    return local.term() > known.term()
        || (local.term() == known.term() && local.leader() == null)
        || (raft != null && raft.isLeader(false));
  }

  private Topology survey(List<PeerId> homeVoters, boolean isInTouch) {
    Placement placement = knowledge.placement();
    String name = options.member().self().toString();
    var nodes = new TreeMap<String, ClusterNode>();
    for (PlacedNode node : placement.nodes()) {
      nodes.put(
          node.name(),
          describe(node.id(), node.name(), node.profile(), !knowledge.isSilent(node.name())));
    }
    ClusterNode self = describe(selfId, name, options.profile().get(), true);
    nodes.put(name, self);
    return new Topology(
        placement.epoch(),
        self,
        List.copyOf(nodes.values()),
        copiesOf(Shard.HOME, homeVoters.stream().map(PeerId::toString), nodes, isInTouch),
        IntStream.range(0, placement.shards().size())
            .mapToObj(shard ->
                copiesOf(
                    shard,
                    placement.shards().get(shard).voters().stream().map(Copy::node),
                    nodes,
                    isInTouch))
            .toList());
  }

  private Topology.Copies copiesOf(
      int shard, Stream<String> voters, Map<String, ClusterNode> nodes, boolean isInTouch) {
    Lead lead = knowledge.lead(shard);
    ClusterNode leader =
        lead == null || (!isInTouch && hasLongEnded(lead)) ? null : nodes.get(lead.node());
    return new Topology.Copies(
        leader,
        lead == null ? 0 : lead.term(),
        voters.map(nodes::get).filter(node -> node != null && !node.equals(leader)).toList());
  }

  /// As far as the copy here can tell.
  private boolean hasLongEnded(Lead lead) {
    Replica replica = replicaOf(lead.shard());
    return replica != null
        && overdue.contains(lead.shard())
        && replica.leadership().equals(new Leadership(lead.term(), null));
  }

  private ClusterNode describe(String id, String name, Profile profile, boolean isAlive) {
    return new ClusterNode(
        id,
        name,
        profile.zone(),
        options.endpoint().apply(profile),
        profile.port(),
        profile.tlsPort(),
        isAlive);
  }
}
