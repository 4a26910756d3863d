package io.santoku.cluster.steer;

import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.cluster.ReplicaSet;
import io.santoku.cluster.gossip.RollCall;
import io.santoku.cluster.member.Handover;
import io.santoku.cluster.member.Peers;
import io.santoku.cluster.member.Report;
import io.santoku.cluster.member.Tasks;
import io.santoku.cluster.member.View;
import io.santoku.cluster.placement.PlacedNode;
import io.santoku.cluster.placement.Placement;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Chooses the home's voters: five if there are five active nodes, or else up to three, in as many
/// zones as can be. Every other node is a member without a vote. For one thread.
final class HomeVoters {
  private static final System.Logger LOG = System.getLogger(HomeVoters.class.getName());
  private static final int FEW = 3;
  private static final int MANY = 5;
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final ReplicaSet home;
  private final RollCall roll;
  private final Runnable onDone;
  private CompletableFuture<?> change = CompletableFuture.completedFuture(null);

  HomeVoters(ReplicaSet home, RollCall roll, Runnable onDone) {
    this.home = home;
    this.roll = roll;
    this.onDone = onDone;
  }

  /// Begins the next change, if one is due. Returns whether all is as it can be.
  boolean adjust(Placement placement) {
    if (!change.isDone() || home.handover().state() != Handover.State.NONE) {
      return false;
    }
    CompletableFuture<?> next = nextChange(placement);
    if (next != null) {
      change =
          next.whenComplete((_, failure) -> {
            if (failure == null) {
              onDone.run();
            } else {
              LOG.log(System.Logger.Level.DEBUG, "Cannot change the home's voters now", failure);
            }
          });
    }
    return next == null;
  }

  /// Takes a node out of the home, and returns when that has committed.
  void remove(String name, Placement placement) throws IOException {
    PeerId peer = Peers.parse(name);
    if (!change.isDone()) {
      throw new IOException("the home's voters are changing");
    } else if (!raft().lists(peer)) {
      return;
    } else if (!hasMajorityWithout(peer)) {
      throw new Refusal("Without " + name + " too few of the cluster's voters would be running");
    } else if (isSelf(peer)) {
      handOver(placement);
      throw new IOException("the cluster's leader is handing over");
    }
    change = home.changes().remove(peer);
    try {
      change.copy().orTimeout(PATIENCE.toMillis(), TimeUnit.MILLISECONDS).join();
    } catch (CompletionException e) {
      throw new IOException(Tasks.describe(e), e);
    }
  }

  private @Nullable CompletableFuture<?> nextChange(Placement placement) {
    Report.Raft raft = raft();
    for (PlacedNode node : placement.nodes()) {
      // A change that was cut short may have left it out.
      if (!raft.lists(peerOf(node)) && roll.beatOf(node.name()) != null) {
        return home.changes().add(peerOf(node), false);
      }
    }
    List<PlacedNode> active = placement.nodes().stream().filter(PlacedNode::isActive).toList();
    List<PlacedNode> voting =
        active.stream().filter(node -> raft.voters().contains(peerOf(node))).toList();
    int wanted = active.size() >= MANY ? MANY : Math.min(active.size(), FEW);
    Comparator<PlacedNode> byCrowding = Comparator.comparingLong(node -> crowding(node, voting));
    Optional<PlacedNode> candidate =
        active.stream()
            .filter(node -> !voting.contains(node) && roll.isReady(node.name()))
            .min(byCrowding);
    if (voting.size() < wanted && candidate.isPresent()) {
      return home.changes().promote(peerOf(candidate.get()));
    }
    var surplus = new ArrayList<>(raft.voters());
    surplus.removeAll(voting.stream().map(HomeVoters::peerOf).toList());
    if (voting.size() > wanted) {
      voting.stream()
          .sorted(
              Comparator.comparing((PlacedNode node) -> roll.isReady(node.name()))
                  .thenComparing(byCrowding.reversed())
                  .thenComparing(node -> isSelf(peerOf(node))))
          .forEach(node -> surplus.add(peerOf(node)));
    }
    PeerId loser = surplus.stream().filter(this::hasMajorityWithout).findFirst().orElse(null);
    if (loser == null || raft.voters().size() <= Math.max(wanted, FEW)) {
      return null;
    } else if (isSelf(loser)) {
      return handOver(placement)
          ? new CompletableFuture<Boolean>().completeOnTimeout(true, 1, TimeUnit.SECONDS)
          : null;
    }
    return home.changes().demote(loser);
  }

  /// Returns whether any voter could take over.
  private boolean handOver(Placement placement) {
    Optional<PeerId> successor =
        placement.nodes().stream()
            .filter(node -> node.isActive() && roll.isReady(node.name()))
            .map(HomeVoters::peerOf)
            .filter(peer -> !isSelf(peer) && raft().voters().contains(peer))
            .findFirst();
    return successor.isPresent() && home.handover().begin(successor.get(), PATIENCE);
  }

  private boolean hasMajorityWithout(PeerId peer) {
    List<View.Member> rest =
        home.membership().view().members().stream()
            .filter(member -> member.isVoter() && !member.id().equals(peer))
            .toList();
    return 2 * rest.stream().filter(View.Member::isAlive).count() > rest.size();
  }

  private Report.Raft raft() {
    return home.membership().view().self().raft();
  }

  private boolean isSelf(PeerId peer) {
    return home.membership().view().self().id().equals(peer);
  }

  /// How many other voters are in its zone.
  private static long crowding(PlacedNode node, List<PlacedNode> voting) {
    String zone = node.profile().zone();
    return voting.stream()
        .filter(
            other -> !zone.isEmpty() && !other.equals(node) && other.profile().zone().equals(zone))
        .count();
  }

  private static PeerId peerOf(PlacedNode node) {
    return Peers.parse(node.name());
  }
}
