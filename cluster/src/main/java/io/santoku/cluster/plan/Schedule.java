package io.santoku.cluster.plan;

import static java.util.Comparator.comparingInt;

import io.santoku.cluster.plan.Node.State;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/// Picks from a [Backlog] the steps to begin now.
final class Schedule {
  /// A handover copies nothing, but its shard's clients wait for it.
  private static final int MAX_HANDOVERS = 8;

  /// A node that took in more at once would get none of them sooner.
  private static final int MAX_ARRIVALS_PER_NODE = 2;

  private final Goal goal;
  private final Roster roster;
  private final List<Step> chosen = new ArrayList<>();
  private final BitSet busy = new BitSet();
  private final Map<String, Integer> arrivals = new HashMap<>();
  private int moves;
  private int handovers;

  private Schedule(Layout layout, Goal goal) {
    this.goal = goal;
    this.roster = goal.roster;
    for (Step step : layout.underWay()) {
      if (isStranded(layout.shards().get(step.shard()).voters())) {
        busy.set(step.shard());
      } else {
        count(step);
      }
    }
  }

  static List<Step> pick(Layout layout, Goal goal, Backlog backlog, int maxMoves) {
    var schedule = new Schedule(layout, goal);
    schedule.pickMoves(backlog.copySteps, maxMoves);
    schedule.pickHandovers(backlog.leadSteps, backlog.copySteps.isEmpty() && schedule.moves == 0);
    return List.copyOf(schedule.chosen);
  }

  private void pickMoves(List<Step> steps, int maxMoves) {
    var seen = (BitSet) busy.clone();
    var ready = new ArrayList<Step>();
    for (Step step : steps) {
      if (!seen.get(step.shard()) && mayBegin(step)) {
        ready.add(step);
      }
      seen.set(step.shard());
    }
    ready.sort(comparingInt((Step step) -> -missing(step.shard())).thenComparing(this::canWait));
    boolean isRepairWaiting = false;
    for (Step step : ready) {
      boolean isRepair = missing(step.shard()) > 0;
      if (moves >= maxMoves || (isRepairWaiting && !isRepair)) {
        return;
      } else if (arrivals.getOrDefault(destination(step), 0) < MAX_ARRIVALS_PER_NODE) {
        choose(step);
      } else {
        isRepairWaiting |= isRepair;
      }
    }
  }

  /// While copies are still to move the goal may shift, so a handover must then be a gain by
  /// itself, or have been asked for.
  private void pickHandovers(List<Step.Lead> steps, boolean areCopiesStill) {
    int[] led = new int[roster.size()];
    IntStream.range(0, goal.leaders.shardCount())
        .flatMap(shard -> goal.leaders.present(shard).stream())
        .forEach(node -> led[node]++);
    for (Step.Lead step : steps) {
      int shard = step.shard();
      int to = roster.numberOf(step.to());
      if (handovers >= MAX_HANDOVERS
          || busy.get(shard)
          || !isLed(shard)
          || !goal.copies.present(shard).get(to)) {
        continue;
      }
      int from = goal.leaders.present(shard).nextSetBit(0);
      if (areCopiesStill
          || goal.isPinned(shard, to)
          || (!goal.copies.changed().get(shard) && led[from] - led[to] > 1)) {
        led[from]--;
        led[to]++;
        choose(step);
      }
    }
  }

  /// A shard that lacks a voter for the moment is left alone, unless it has lost another for good.
  private boolean mayBegin(Step step) {
    int shard = step.shard();
    return isLed(shard) && (missing(shard) > 0 || voters(shard, State.DOWN::equals) == 0);
  }

  /// A step whose shard has lost its majority may never end, and must not keep others waiting.
  private boolean isStranded(List<String> voters) {
    return 2
            * voters.stream().filter(name -> roster.stateOf(roster.numberOf(name)).isLost()).count()
        >= voters.size();
  }

  private boolean isLed(int shard) {
    return !roster.filter(goal.leaders.present(shard), State::runs).isEmpty()
        && 2 * voters(shard, State::runs) > goal.copies.present(shard).cardinality();
  }

  private int missing(int shard) {
    return Math.max(0, goal.wanted - voters(shard, state -> !state.isLost()));
  }

  private int voters(int shard, Predicate<State> wanted) {
    return roster.filter(goal.copies.present(shard), wanted).cardinality();
  }

  private boolean canWait(Step step) {
    return voters(step.shard(), State.DRAINING::equals) == 0;
  }

  private void choose(Step step) {
    chosen.add(step);
    count(step);
  }

  private void count(Step step) {
    busy.set(step.shard());
    if (step instanceof Step.Lead) {
      handovers++;
    } else {
      moves++;
    }
    if (!destination(step).isEmpty()) {
      arrivals.merge(destination(step), 1, Integer::sum);
    }
  }

  /// The node that gets a copy; empty if none does.
  private static String destination(Step step) {
    return switch (step) {
      case Step.Move move -> move.to();
      case Step.Add add -> add.to();
      case Step.Drop _, Step.Lead _ -> "";
    };
  }
}
