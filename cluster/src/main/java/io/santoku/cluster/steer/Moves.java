package io.santoku.cluster.steer;

import io.santoku.cluster.copy.Order;
import io.santoku.cluster.copy.Orders;
import io.santoku.cluster.gossip.Beat;
import io.santoku.cluster.gossip.Knowledge;
import io.santoku.cluster.gossip.Lead;
import io.santoku.cluster.gossip.RollCall;
import io.santoku.cluster.placement.Assignment;
import io.santoku.cluster.placement.Copy;
import io.santoku.cluster.placement.Draft;
import io.santoku.cluster.placement.Move;
import io.santoku.cluster.placement.PlacedNode;
import io.santoku.cluster.placement.Placement;
import io.santoku.cluster.plan.Step;
import io.santoku.network.routing.Steering;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Takes each [Move] through its steps, for one spell of leading the home. For one thread.
///
/// A step is committed before anything is ordered for it, and is left only on the word of the node
/// that has done it. Ordering it again does no harm.
final class Moves {
  private final RollCall roll;
  private final Knowledge knowledge;
  private final Plans plans;
  private final Errands errands;

  /// The shards for which a copy has been asked to stand.
  private final BitSet prompted = new BitSet();

  // Of this round.
  private final Map<Integer, Lead> leads = new HashMap<>();
  private final Map<Integer, String> plannedLeaders = new HashMap<>();
  private Map<Integer, String> handovers = Map.of();
  private int begun;

  Moves(RollCall roll, Knowledge knowledge, Orders orders, Runnable onNews) {
    this.roll = roll;
    this.knowledge = knowledge;
    this.plans = new Plans(roll);
    this.errands = new Errands(orders, knowledge, onNews);
  }

  /// Begins a round. In this order, so that a handover that has ended shows in the leads.
  void takeStock() {
    handovers = errands.handovers();
    leads.clear();
    plannedLeaders.clear();
    begun = 0;
    knowledge.leads().forEach(lead -> leads.put(lead.shard(), lead));
  }

  /// Has the moves go on whose steps are done, and drops the copies that are lost.
  void advance(Draft draft) {
    for (int shard = 0; shard < draft.shardCount(); shard++) {
      Assignment assignment = draft.shard(shard);
      if (assignment.move() != null) {
        advance(draft, shard, assignment, assignment.move());
      } else if (leaderOf(shard, assignment) != null) {
        int number = shard;
        assignment.voters().stream()
            .filter(copy -> roll.isLost(number, copy))
            .findFirst()
            .ifPresent(lost -> draft.assign(number, assignment.voters(), Move.dropping(lost)));
      }
    }
  }

  /// Begins what the planner has next.
  void plan(Draft draft, int maxMoves) {
    var leaders = new HashMap<Integer, String>();
    for (int shard = 0; shard < draft.shardCount(); shard++) {
      Copy leader = leaderOf(shard, draft.shard(shard));
      if (leader != null) {
        leaders.put(shard, leader.node());
      }
    }
    for (Step step : plans.next(draft, maxMoves, leaders, handovers)) {
      Assignment now = draft.shard(step.shard());
      Move move =
          switch (step) {
            case Step.Move(_, String from, String to) ->
                new Move(now.copyOn(from), new Copy(to, draft.epoch()), Steering.Step.PREPARING);
            case Step.Add(_, String to) ->
                new Move(null, new Copy(to, draft.epoch()), Steering.Step.PREPARING);
            case Step.Drop(_, String from) ->
                Move.dropping(Objects.requireNonNull(now.copyOn(from)));
            case Step.Lead(int shard, String to) -> {
              plannedLeaders.put(shard, to);
              yield null;
            }
          };
      if (move != null) {
        draft.assign(step.shard(), now.voters(), move);
        begun++;
      }
    }
  }

  /// The placement must have been confirmed since the round began.
  void order(Placement placement) {
    errands.noteObstacles(placement);
    for (int shard = 0; shard < placement.shards().size(); shard++) {
      Assignment assignment = placement.shards().get(shard);
      Copy leader = leaderOf(shard, assignment);
      Move move = assignment.move();
      if (leader == null) {
        prompt(placement, shard);
      } else if (move == null) {
        String planned = plannedLeaders.get(shard);
        handOver(placement, shard, leader, planned == null ? null : assignment.copyOn(planned));
      } else if (isLeaving(move, leader)) {
        handOver(placement, shard, leader, successorOf(shard, assignment, move));
      } else if (move.step() == Steering.Step.COPYING || move.step() == Steering.Step.REMOVING) {
        send(placement, shard, leader, Order.Kind.SET_VOTERS, assignment.wantedVoters());
      }
    }
  }

  Map<Integer, String> obstacles() {
    return errands.obstacles();
  }

  int left(Placement placement) {
    long underWay = placement.shards().stream().filter(shard -> shard.move() != null).count();
    return (int) underWay + Math.max(plans.remaining().moves() - begun, 0);
  }

  /// Not while a node that is heard from has yet to be ready for its share, nor if a leader has
  /// changed since the plan.
  boolean areDone(Placement placement, List<String> silent, List<Lead> latest) {
    return left(placement) == 0
        && latest.stream().allMatch(lead -> lead.equals(leads.get(lead.shard())))
        && silent.containsAll(plans.downNodes())
        && plans.remaining().isNothing()
        && handovers.isEmpty()
        && IntStream.range(0, placement.shards().size())
            .allMatch(shard -> leaderOf(shard, placement.shards().get(shard)) != null);
  }

  private void advance(Draft draft, int shard, Assignment assignment, Move move) {
    Copy to = move.to();
    List<Copy> voters = assignment.voters();
    boolean areVotersSet = errands.areVotersSet(shard, assignment.version());
    boolean isSourceLeading =
        move.from() != null && move.from().equals(leaderOf(shard, assignment));
    if (move.step() != Steering.Step.REMOVING && to != null && isUnfit(draft, shard, to)) {
      // Raft may count it by now, unless it has never been asked to.
      draft.assign(
          shard, voters, move.step() == Steering.Step.PREPARING ? null : Move.dropping(to));
    } else if (move.step() == Steering.Step.PREPARING && to != null && roll.isRunning(shard, to)) {
      draft.assign(shard, voters, move.at(Steering.Step.COPYING));
    } else if (move.step() == Steering.Step.COPYING && areVotersSet) {
      Move rest = move.at(isSourceLeading ? Steering.Step.HANDING_OVER : Steering.Step.REMOVING);
      draft.assign(shard, assignment.wantedVoters(), move.from() == null ? null : rest);
    } else if (move.step() == Steering.Step.HANDING_OVER && !isSourceLeading) {
      draft.assign(shard, voters, move.at(Steering.Step.REMOVING));
    } else if (move.step() == Steering.Step.REMOVING && areVotersSet) {
      draft.assign(shard, assignment.wantedVoters(), null);
    }
  }

  private boolean isUnfit(Draft draft, int shard, Copy target) {
    PlacedNode node = draft.node(target.node());
    return node == null
        || !node.isActive()
        || roll.isSilent(node.name())
        || roll.isLost(shard, target)
        || cannotStart(shard, target);
  }

  /// As on a full disk. The node goes on reporting, and the move would wait for it for ever.
  private boolean cannotStart(int shard, Copy target) {
    Beat beat = roll.beatOf(target.node());
    return beat != null && !beat.isReady() && !roll.isRunning(shard, target);
  }

  /// Null unless that copy itself has lately said that it leads.
  private @Nullable Copy leaderOf(int shard, Assignment assignment) {
    Lead lead = leads.get(shard);
    Beat beat = lead == null ? null : roll.beatOf(lead.node());
    return lead == null || beat == null || !beat.leads().contains(lead)
        ? null
        : assignment.copyOn(lead.node());
  }

  private @Nullable Copy successorOf(int shard, Assignment assignment, Move move) {
    return assignment.voters().stream()
        .filter(copy -> !copy.equals(move.from()) && roll.isRunning(shard, copy))
        .max(
            Comparator.comparing((Copy copy) -> roll.isReady(copy.node()))
                .thenComparing(copy -> copy.equals(move.to())))
        .orElse(null);
  }

  /// Spares copies that have started together the wait for an election, and a handover after it.
  private void prompt(Placement placement, int shard) {
    List<Copy> voters = placement.shards().get(shard).voters();
    if (!leads.containsKey(shard)
        && !prompted.get(shard)
        && voters.stream().allMatch(copy -> roll.isRunning(shard, copy))) {
      prompted.set(shard);
      send(placement, shard, voters.getFirst(), Order.Kind.STAND, List.of());
    }
  }

  private void handOver(Placement placement, int shard, Copy leader, @Nullable Copy successor) {
    if (successor != null) {
      send(placement, shard, leader, Order.Kind.HAND_OVER, List.of(successor));
    }
  }

  private void send(Placement placement, int shard, Copy to, Order.Kind kind, List<Copy> copies) {
    Lead lead = leads.get(shard);
    int version = placement.shards().get(shard).version();
    errands.send(
        to.node(),
        new Order(
            kind,
            shard,
            placement.groupName(shard),
            lead == null ? 0 : lead.term(),
            version,
            copies));
  }

  private static boolean isLeaving(Move move, Copy leader) {
    return leader.equals(move.from())
        && (move.step() == Steering.Step.HANDING_OVER || move.step() == Steering.Step.REMOVING);
  }
}
