package io.santoku.cluster.steer;

import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.cluster.ReplicaSet;
import io.santoku.cluster.gossip.RollCall;
import io.santoku.cluster.member.Peers;
import io.santoku.cluster.member.Tasks;
import io.santoku.cluster.placement.Assignment;
import io.santoku.cluster.placement.Copy;
import io.santoku.cluster.placement.Draft;
import io.santoku.cluster.placement.PlacedNode;
import io.santoku.cluster.placement.Placement;
import io.santoku.engine.Role;
import io.santoku.engine.durability.Failures;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Carries out [Request]s on the home's leader, or refuses what would cost data or a majority.
final class Amendments {
  private final ReplicaSet home;
  private final RollCall roll;
  private final HomeVoters homeVoters;

  Amendments(ReplicaSet home, RollCall roll, HomeVoters homeVoters) {
    this.home = home;
    this.roll = roll;
    this.homeVoters = homeVoters;
  }

  /// It fails if asking again may help.
  ///
  /// @param driver applies an amendment on its own thread, and commits the result
  CompletableFuture<Request.Answer> answer(
      Request request, Function<Driver.Amendment, CompletableFuture<Placement>> driver) {
    String subject = request.node();
    int number = request.number();
    CompletableFuture<Placement> done =
        switch (request.verb()) {
          case ADD ->
              enrol(subject).thenCompose(_ -> driver.apply(draft -> activate(draft, subject)));
          case DRAIN -> driver.apply(draft -> drain(draft, find(draft, subject)));
          case REMOVE -> driver.apply(draft -> remove(draft, subject));
          case SET_COPIES -> driver.apply(draft -> setCopies(draft, number));
          case PIN ->
              driver.apply(draft -> pin(draft, existing(draft, number), find(draft, subject)));
          case UNPIN -> driver.apply(draft -> draft.unpin(existing(draft, number)));
        };
    return done.thenApply(placement -> new Request.Answer("", placement))
        .exceptionallyCompose(failure ->
            failure.getCause() instanceof Refusal refusal
                ? CompletableFuture.completedFuture(
                    new Request.Answer(Failures.describe(refusal), Placement.NONE))
                : CompletableFuture.failedFuture(failure));
  }

  private CompletableFuture<?> enrol(String subject) {
    PeerId peer = addressOrNull(subject);
    if (peer == null || isInHome(subject)) {
      return CompletableFuture.completedFuture(null);
    }
    return home.changes()
        .add(peer, false)
        .exceptionallyCompose(failure ->
            CompletableFuture.failedFuture(
                home.store().role() == Role.PRIMARY && !isInHome(subject)
                    ? new Refusal(Tasks.describe(failure))
                    : failure));
  }

  private void activate(Draft draft, String subject) throws IOException {
    if (draft.node(subject) == null && isInHome(subject)) {
      throw new IOException(subject + " has yet to report");
    }
    draft.put(find(draft, subject).draining(false));
  }

  private static void drain(Draft draft, PlacedNode node) throws Refusal {
    long left =
        draft.nodes().stream().filter(other -> other.isActive() && !other.equals(node)).count();
    if (!node.isDraining() && left < draft.copies()) {
      throw new Refusal(
          "Without %s there would be %d nodes for %d copies. Add a node, or lower the copies first"
              .formatted(node.name(), left, draft.copies()));
    }
    draft.put(node.draining(true));
  }

  private void remove(Draft draft, String subject) throws IOException {
    // A founder that never started is in the home alone.
    String name =
        draft.node(subject) == null && isInHome(subject) ? subject : find(draft, subject).name();
    if (!draft.nodes().stream().map(PlacedNode::name).allMatch(roll::isAccountedFor)) {
      throw new IOException("the cluster's leader has yet to hear from every node");
    }
    PlacedNode node = draft.node(name);
    boolean isRunning = roll.beatOf(name) != null;
    if (isRunning && (node == null || !node.isDraining())) {
      throw new Refusal(name + " is running: drain it first");
    }
    for (int shard = 0; shard < draft.shardCount(); shard++) {
      if (draft.shard(shard).copyOn(name) != null) {
        requireSpare(draft, shard, name, isRunning);
      }
    }
    homeVoters.remove(name, draft.finish());
    draft.forget(name);
  }

  private void requireSpare(Draft draft, int shard, String name, boolean isRunning) throws Refusal {
    List<Copy> voters = draft.shard(shard).voters();
    if (isRunning) {
      throw new Refusal(
          name + " still has a copy of shard " + shard + ": wait until it is drained");
    } else if (2 * voters.stream().filter(copy -> roll.isRunning(shard, copy)).count()
        <= voters.size()) {
      throw new Refusal("Shard " + shard + " has no majority without " + name);
    }
  }

  private static void setCopies(Draft draft, int copies) throws Refusal {
    if (copies < 1 || copies > Placement.MAX_COPIES) {
      throw new Refusal("A shard may have from 1 to " + Placement.MAX_COPIES + " copies");
    }
    draft.setCopies(copies);
  }

  private void pin(Draft draft, int shard, PlacedNode node) throws IOException {
    Assignment assignment = draft.shard(shard);
    Copy copy = assignment.copyOn(node.name());
    if (copy == null) {
      throw new Refusal(node.name() + " has no copy of shard " + shard);
    } else if (assignment.move() != null) {
      throw new Refusal("Shard " + shard + " is moving: wait until that is done");
    } else if (!roll.isAccountedFor(node.name())) {
      throw new IOException(node.name() + " has yet to report");
    } else if (!node.isActive() || !roll.isReady(node.name()) || !roll.isRunning(shard, copy)) {
      throw new Refusal(node.name() + (node.isDraining() ? " is draining" : " cannot lead now"));
    }
    draft.pin(shard, copy);
  }

  private static int existing(Draft draft, int shard) throws Refusal {
    if (shard < 0 || shard >= draft.shardCount()) {
      throw new Refusal("The shards are numbered from 0 to " + (draft.shardCount() - 1));
    }
    return shard;
  }

  private boolean isInHome(String name) {
    PeerId peer = addressOrNull(name);
    return peer != null && home.membership().view().self().raft().lists(peer);
  }

  private static PlacedNode find(Draft draft, String nameOrId) throws Refusal {
    return draft.nodes().stream()
        .filter(node -> node.name().equals(nameOrId) || node.id().equals(nameOrId))
        .findFirst()
        .orElseThrow(() ->
            new Refusal(
                "The cluster has no node with that id, or with that HOST:PORT as its Raft address"));
  }

  private static @Nullable PeerId addressOrNull(String subject) {
    try {
      return Peers.parse(subject);
    } catch (IllegalArgumentException _) {
      return null;
    }
  }
}
