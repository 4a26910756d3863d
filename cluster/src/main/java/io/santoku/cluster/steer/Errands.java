package io.santoku.cluster.steer;

import io.santoku.cluster.copy.Order;
import io.santoku.cluster.copy.Orders;
import io.santoku.cluster.gossip.Knowledge;
import io.santoku.cluster.member.Tasks;
import io.santoku.cluster.placement.Placement;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/// The [Order] that each shard has been given, and what has come of it. For one thread.
final class Errands {
  private static final long RETRY_NANOS = 200_000_000;

  /// Clients wait for a handover, so one that keeps failing may take only a tenth of the time.
  private static final int HANDOVER_REST_FACTOR = 9;

  private final Orders orders;
  private final Knowledge knowledge;
  private final Runnable onDone;
  private final Map<Integer, Errand> errands = new HashMap<>();
  private final Map<Integer, String> obstacles = new TreeMap<>();

  /// @param retryNanos when it may be sent again, which is known once it has ended
  private record Errand(
      Order order, CompletableFuture<?> result, CompletableFuture<Long> retryNanos) {}

  Errands(Orders orders, Knowledge knowledge, Runnable onDone) {
    this.orders = orders;
    this.knowledge = knowledge;
    this.onDone = onDone;
  }

  /// Unless it is under way already, or has only just ended.
  void send(String node, Order order) {
    Errand last = errands.get(order.shard());
    if (last != null
        && last.order.equals(order)
        && (!last.retryNanos.isDone() || System.nanoTime() - last.retryNanos.join() < 0)) {
      return;
    }
    CompletableFuture<?> result =
        orders.send(node, order).thenAccept(lead -> lead.ifPresent(knowledge::learn));
    long sentNanos = System.nanoTime();
    errands.put(
        order.shard(),
        new Errand(order, result, result.handle((_, _) -> retryTime(order, sentNanos))));
    var _ = result.thenRun(onDone);
  }

  /// Whether the shard's group has confirmed the voters that this version of its assignment wants.
  boolean areVotersSet(int shard, int version) {
    Errand last = errands.get(shard);
    return last != null
        && last.order.kind() == Order.Kind.SET_VOTERS
        && last.order.version() == version
        && last.result.state() == Future.State.SUCCESS;
  }

  /// The node that each shard is being handed to.
  Map<Integer, String> handovers() {
    var successors = new HashMap<Integer, String>();
    errands.forEach((shard, errand) -> {
      if (errand.order.kind() == Order.Kind.HAND_OVER && !errand.result.isDone()) {
        successors.put(shard, errand.order.copies().getFirst().node());
      }
    });
    return successors;
  }

  /// Call it before anything is sent again.
  void noteObstacles(Placement placement) {
    errands.forEach((shard, errand) -> {
      if (errand.order.version() != placement.shards().get(shard).version()) {
        obstacles.remove(shard);
      } else if (errand.result.state() == Future.State.FAILED
          && placement.shards().get(shard).move() != null
          // Copying may take longer than any one order waits.
          && !(errand.result.exceptionNow() instanceof TimeoutException)) {
        obstacles.put(shard, Tasks.describe(errand.result.exceptionNow()));
      }
    });
  }

  /// Why the step that each move is at last failed.
  Map<Integer, String> obstacles() {
    return new TreeMap<>(obstacles);
  }

  private static long retryTime(Order order, long sentNanos) {
    long now = System.nanoTime();
    return now
        + RETRY_NANOS
        + (order.kind() == Order.Kind.HAND_OVER ? HANDOVER_REST_FACTOR * (now - sentNanos) : 0);
  }
}
