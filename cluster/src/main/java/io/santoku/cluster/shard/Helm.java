package io.santoku.cluster.shard;

import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.cluster.copy.Lags;
import io.santoku.cluster.gossip.Bulletin;
import io.santoku.cluster.gossip.Gossip;
import io.santoku.cluster.gossip.Knowledge;
import io.santoku.cluster.gossip.Lead;
import io.santoku.cluster.gossip.Questions;
import io.santoku.cluster.member.Membership;
import io.santoku.cluster.member.Peers;
import io.santoku.cluster.placement.Copy;
import io.santoku.cluster.placement.Move;
import io.santoku.cluster.placement.PlacedNode;
import io.santoku.cluster.placement.Placement;
import io.santoku.cluster.steer.Request;
import io.santoku.network.routing.ClusterNode;
import io.santoku.network.routing.Steering;
import io.santoku.network.routing.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// [Steering], from what this node has heard and by [Request]s to the home's leader.
final class Helm implements Steering {
  private final Questions questions;
  private final Membership membership;
  private final Knowledge knowledge;
  private final Gossip gossip;
  private final Outlook outlook;
  private final Lags lags;

  Helm(
      Questions questions,
      Membership membership,
      Knowledge knowledge,
      Gossip gossip,
      Outlook outlook,
      Lags lags) {
    this.questions = questions;
    this.membership = membership;
    this.knowledge = knowledge;
    this.gossip = gossip;
    this.outlook = outlook;
    this.lags = lags;
  }

  @Override
  public Status status() {
    Placement placement = knowledge.placement();
    Bulletin bulletin = knowledge.bulletin();
    Topology topology = outlook.topology();
    List<Move> moves = movesOf(placement, bulletin);
    boolean isCurrent =
        gossip.isInTouch()
            && bulletin.epoch() == placement.epoch()
            && topology.epoch() == placement.epoch()
            && bulletin.leads().stream().allMatch(lead -> isShown(lead, topology))
            && topology.nodes().stream()
                .allMatch(node -> node.isAlive() != bulletin.silent().contains(node.name()));
    PeerId homeLeader = membership.likelyLeader();
    return new Status(
        placement.clusterId(),
        placement.epoch(),
        placement.shards().size(),
        placement.copies(),
        homeLeader == null ? null : homeLeader.toString(),
        nodesOf(placement, topology),
        moves,
        Math.max(bulletin.movesLeft(), moves.size()),
        isCurrent && bulletin.isBalanced());
  }

  @Override
  public @Nullable String pinOf(int shard) {
    return nodeOf(knowledge.placement().pins().get(shard));
  }

  @Override
  public CompletableFuture<List<Map<String, Long>>> lags() {
    return lags.measure();
  }

  @Override
  public CompletableFuture<Void> add(String node) {
    return send(Request.Verb.ADD, node, 0);
  }

  @Override
  public CompletableFuture<Void> drain(String node) {
    return send(Request.Verb.DRAIN, node, 0);
  }

  @Override
  public CompletableFuture<Void> remove(String node) {
    return send(Request.Verb.REMOVE, node, 0);
  }

  @Override
  public CompletableFuture<Void> setCopies(int copies) {
    return send(Request.Verb.SET_COPIES, "", copies);
  }

  @Override
  public CompletableFuture<Void> pin(int shard, String node) {
    return send(Request.Verb.PIN, node, shard);
  }

  @Override
  public CompletableFuture<Void> unpin(int shard) {
    return send(Request.Verb.UNPIN, "", shard);
  }

  private CompletableFuture<Void> send(Request.Verb verb, String node, int number) {
    return new Request(verb, node, number).send(questions, membership, knowledge);
  }

  private List<NodeStatus> nodesOf(Placement placement, Topology topology) {
    var copies = new HashMap<String, Integer>();
    var leaders = new HashMap<String, Integer>();
    for (int shard = 0; shard < placement.shards().size(); shard++) {
      placement
          .shards()
          .get(shard)
          .voters()
          .forEach(copy -> copies.merge(copy.node(), 1, Integer::sum));
    }
    topology.shards().stream()
        .map(Topology.Copies::leader)
        .filter(Objects::nonNull)
        .forEach(leader -> leaders.merge(leader.name(), 1, Integer::sum));
    List<PeerId> homeVoters = membership.view().self().raft().voters();
    var nodes = new ArrayList<NodeStatus>();
    for (ClusterNode node : topology.nodes()) {
      PlacedNode placed = placement.node(node.name());
      if (placed != null) {
        nodes.add(
            new NodeStatus(
                node,
                stateOf(placed),
                homeVoters.contains(Peers.parse(node.name())),
                copies.getOrDefault(node.name(), 0),
                leaders.getOrDefault(node.name(), 0)));
      }
    }
    return List.copyOf(nodes);
  }

  private static boolean isShown(Lead lead, Topology topology) {
    return lead.shard() < topology.shards().size()
        && topology.copiesOf(lead.shard()).term() == lead.term();
  }

  private static NodeState stateOf(PlacedNode node) {
    if (node.isDead()) {
      return NodeState.DEAD;
    }
    return node.isDraining() ? NodeState.DRAINING : NodeState.ACTIVE;
  }

  private static List<Move> movesOf(Placement placement, Bulletin bulletin) {
    var moves = new ArrayList<Move>();
    for (int shard = 0; shard < placement.shards().size(); shard++) {
      var move = placement.shards().get(shard).move();
      if (move != null) {
        moves.add(
            new Move(
                shard,
                nodeOf(move.from()),
                nodeOf(move.to()),
                move.step(),
                bulletin.obstacles().getOrDefault(shard, "")));
      }
    }
    return List.copyOf(moves);
  }

  private static @Nullable String nodeOf(@Nullable Copy copy) {
    return copy == null ? null : copy.node();
  }
}
