package io.santoku.cluster.member;

import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.cluster.transport.NodeTransport;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/// Takes what an operator asks of any member of a replica set to its leader, and carries it out
/// there. Thread-safe, and nothing in it waits. A result fails with the reason.
public final class Petitions {
  private static final String TOPIC = "member.petition";
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Duration CATCH_UP_PATIENCE = Duration.ofSeconds(10);

  /// Each takes one node, but [#REPLACE] the old and the new.
  public enum Verb {
    ADD_VOTER,
    ADD_NON_VOTER,
    REMOVE,
    REPLACE,
    PROMOTE,
    /// It is done once it has begun, since a leader that stands down closes its connections.
    HAND_OVER
  }

  private final Membership membership;
  private final NodeTransport transport;
  private final Changes changes;
  private final Handover handover;

  public Petitions(
      Membership membership, NodeTransport transport, Changes changes, Handover handover) {
    this.membership = membership;
    this.transport = transport;
    this.changes = changes;
    this.handover = handover;
    // A refusal is an answer, so that it is not taken for a lost connection.
    transport.handle(
        TOPIC,
        request ->
            receive(new Fields(request))
                .handle(
                    (_, failure) -> Fields.encode(failure == null ? "" : Tasks.describe(failure))));
  }

  public CompletableFuture<?> submit(Verb verb, List<PeerId> nodes) {
    View view = membership.view();
    View.Member leader = view.leader();
    PeerId self = view.self().id();
    if (leader == null || !leader.isAlive()) {
      return refuse("this node knows of no leader now");
    } else if (leader.id().equals(self)) {
      return carryOut(verb, nodes);
    }
    return transport
        .ask(leader.id(), TOPIC, Fields.encode(self, verb, nodes), PATIENCE)
        .handle((answer, failure) ->
            failure == null
                ? new Fields(answer).text()
                : "the leader has not answered, and may yet do it: " + Tasks.describe(failure))
        .thenCompose(refusal ->
            refusal.isEmpty() ? CompletableFuture.completedFuture(true) : refuse(refusal));
  }

  /// The sender has checked the user's rights, which a node that was removed no longer knows.
  private CompletableFuture<?> receive(Fields request) {
    PeerId sender = request.peer();
    return membership.view().self().raft().lists(sender)
        ? carryOut(Verb.valueOf(request.text()), request.list(Fields::peer))
        : refuse("this node has been removed from it");
  }

  private CompletableFuture<?> carryOut(Verb verb, List<PeerId> nodes) {
    PeerId node = nodes.getFirst();
    boolean isSelf = node.equals(membership.view().self().id());
    if (isSelf && (verb == Verb.REMOVE || verb == Verb.REPLACE)) {
      // A leader that stood down in the middle would close the connection without an answer.
      return refuse(node + " is the leader: send it FAILOVER first");
    }
    return switch (verb) {
      case ADD_VOTER -> changes.add(node, true);
      case ADD_NON_VOTER -> changes.add(node, false);
      case REMOVE -> changes.remove(node);
      case REPLACE -> changes.replace(node, nodes.getLast());
      case PROMOTE -> changes.promote(node);
      case HAND_OVER -> isSelf ? refuse(node + " is the leader already") : handOver(node);
    };
  }

  private CompletableFuture<?> handOver(PeerId successor) {
    View view = membership.view();
    if (!view.self().isLeading()) {
      return refuse("the leader is changing");
    } else if (Handover.candidates(view).stream().noneMatch(each -> each.id().equals(successor))) {
      return refuse(successor + " is not a voter that runs");
    }
    return handover.begin(successor, CATCH_UP_PATIENCE)
        ? CompletableFuture.completedFuture(true)
        : refuse("a failover is under way already");
  }

  private static <T> CompletableFuture<T> refuse(String reason) {
    return CompletableFuture.failedFuture(new IOException(reason));
  }
}
