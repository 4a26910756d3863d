package io.santoku.wire.linearizability;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;

/// Searches for one order of a history's operations in which the [Model] gives the same replies.
///
/// The order must put an operation after all that were answered before it was sent, and must keep
/// each connection's own order, even within a pipeline. This is Wing and Gong's depth-first search
/// with Lowe's memoisation: orders that place the same operations and reach the same data are
/// explored once. The problem is NP-complete, so the search is bounded and may end undecided.
final class Checker {
  enum Verdict {
    LINEARIZABLE,
    NOT_LINEARIZABLE,
    UNDECIDED
  }

  /// @param unplaced each connection's first operation beyond the longest order that was found
  record Result(Verdict verdict, Model model, List<Operation> unplaced) {}

  /// @param placed how many of each connection's operations are in the order so far
  private record State(List<Integer> placed, Model model) {
    int depth() {
      return placed.stream().mapToInt(Integer::intValue).sum();
    }
  }

  private final List<List<Operation>> history;

  private Checker(List<List<Operation>> history) {
    this.history = history;
  }

  /// @param history each connection's operations in the order sent, starting from no data
  static Result check(List<List<Operation>> history, int maxStates) {
    return new Checker(history).search(maxStates);
  }

  private Result search(int maxStates) {
    var deepest = new State(Collections.nCopies(history.size(), 0), Model.EMPTY);
    var seen = new HashSet<State>();
    var pending = new ArrayDeque<>(List.of(deepest));
    while (!pending.isEmpty()) {
      State state = pending.pop();
      if (unplaced(state).isEmpty()) {
        return result(Verdict.LINEARIZABLE, state);
      }
      if (seen.size() >= maxStates) {
        return result(Verdict.UNDECIDED, deepest);
      }
      if (state.depth() > deepest.depth()) {
        deepest = state;
      }
      successors(state).stream().filter(seen::add).forEach(pending::push);
    }
    return result(Verdict.NOT_LINEARIZABLE, deepest);
  }

  private List<State> successors(State state) {
    long firstAnswer =
        unplaced(state).stream().mapToLong(Operation::answeredAtTick).min().orElseThrow();
    var successors = new ArrayList<State>();
    for (int connection = 0; connection < history.size(); connection++) {
      List<Operation> remaining = remaining(state, connection);
      if (remaining.isEmpty() || remaining.getFirst().sentAtTick() > firstAnswer) {
        continue;
      }
      Model.Outcome outcome = state.model().apply(remaining.getFirst().call());
      if (outcome.reply().equals(remaining.getFirst().reply())) {
        var placed = new ArrayList<>(state.placed());
        placed.set(connection, placed.get(connection) + 1);
        successors.add(new State(placed, outcome.after()));
      }
    }
    return successors;
  }

  private List<Operation> unplaced(State state) {
    var firsts = new ArrayList<Operation>();
    for (int connection = 0; connection < history.size(); connection++) {
      remaining(state, connection).stream().findFirst().ifPresent(firsts::add);
    }
    return firsts;
  }

  private List<Operation> remaining(State state, int connection) {
    List<Operation> operations = history.get(connection);
    return operations.subList(state.placed().get(connection), operations.size());
  }

  private Result result(Verdict verdict, State state) {
    return new Result(verdict, state.model(), unplaced(state));
  }
}
