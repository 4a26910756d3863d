package io.santoku.console.members;

import io.santoku.console.api.ApiError;
import io.santoku.console.api.Call;
import io.santoku.console.api.Commands;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/// Has a member of a replica set lead, and waits to see that it does.
final class SetFailover {
  /// Longer than a leader waits for its successor to catch up.
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private static final Duration PAUSE = Duration.ofMillis(50);

  private SetFailover() {}

  static void run(Call call, String successor) {
    Commands node = call.node();
    // Nothing is begun whose outcome the user may not see.
    node.run("RAFT", "STATUS");
    node.run("RAFT", "HANDOVER", successor);
    long deadlineNanos = System.nanoTime() + PATIENCE.toNanos();
    boolean leads;
    try {
      leads = awaitLead(node, successor, deadlineNanos);
    } catch (ApiError _) {
      // If this node was the leader, it has closed its connections.
      leads = awaitLead(call.node(), successor, deadlineNanos);
    }
    if (!leads) {
      throw ApiError.conflict(successor + " has not taken over. The leader's log says why");
    }
  }

  private static boolean awaitLead(Commands node, String successor, long deadlineNanos) {
    while (!successor.equals(ReplicaSetMap.read(node).leader())) {
      if (System.nanoTime() - deadlineNanos > 0) {
        return false;
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
    return true;
  }
}
