package io.santoku.cluster.copy;

import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.cluster.gossip.Lead;
import io.santoku.cluster.gossip.Questions;
import io.santoku.cluster.member.RaftCalls;
import io.santoku.cluster.member.Tasks;
import io.santoku.cluster.placement.Copy;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/// Sends [Order]s, and carries out those for this node's copies, one at a time for each shard.
/// Thread-safe.
public final class Orders implements AutoCloseable {
  private static final String TOPIC = "cluster.order";
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final int MAX_THREADS = 128;

  private final Questions questions;
  private final LocalCopies copies;
  private final Successions successions;
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0,
          MAX_THREADS,
          10,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          Thread.ofPlatform().name("santoku-shard-orders-", 1).factory());

  /// The latest for each shard. Under the lock.
  private final Map<Integer, Taken> taken = new HashMap<>();

  private record Taken(Order order, CompletableFuture<Optional<Lead>> result) {}

  public Orders(Questions questions, LocalCopies copies, Successions successions) {
    this.questions = questions;
    this.copies = copies;
    this.successions = successions;
    questions.handle(TOPIC, in -> take(Order.read(in)));
  }

  /// The result has the new leader, after a handover. If it times out, the same order may be sent
  /// again to go on waiting.
  public CompletableFuture<Optional<Lead>> send(String node, Order order) {
    return questions
        .ask(node, TOPIC, PATIENCE, order)
        .thenApply(in -> Optional.ofNullable(in.optional(Lead::read)));
  }

  @Override
  public void close() {
    threads.shutdownNow();
    threads.close();
  }

  private synchronized CompletableFuture<Optional<Lead>> take(Order order) {
    Taken last = taken.get(order.shard());
    if (last != null && !last.result.isDone()) {
      return last.order.equals(order)
          ? last.result.copy()
          : refuse("it is busy with an earlier step");
    } else if (last != null
        && last.order.group().equals(order.group())
        && last.order.version() > order.version()) {
      return refuse("the order is out of date");
    }
    var started = new Taken(order, Tasks.submit(threads, () -> carryOut(order)));
    taken.put(order.shard(), started);
    return started.result.copy();
  }

  private Optional<Lead> carryOut(Order order) throws IOException, InterruptedException {
    ShardReplica shard = copies.get(order.shard());
    NodeImpl node = shard == null ? null : shard.node();
    if (shard == null || node == null || !node.getGroupId().equals(order.group())) {
      throw new IOException(questions.self() + " has no copy that runs");
    }
    switch (order.kind()) {
      case STAND -> stand(shard, node);
      case SET_VOTERS -> setVoters(shard, node, order);
      case HAND_OVER -> {
        requireLeading(shard, node, order);
        return Optional.of(successions.handOver(shard, order.copies().getFirst()));
      }
    }
    return Optional.empty();
  }

  private static void stand(ShardReplica shard, NodeImpl node) {
    if (node.getLeaderId() == null) {
      RaftCalls.stand(node, shard.term());
    }
  }

  /// One voter at a time, since during a change Raft confirms reads with the new voters alone.
  private void setVoters(ShardReplica shard, NodeImpl node, Order order)
      throws IOException, InterruptedException {
    requireLeading(shard, node, order);
    List<PeerId> wanted = order.copies().stream().map(Copy::peer).toList();
    List<PeerId> present = node.listPeers();
    long added = wanted.stream().filter(peer -> !present.contains(peer)).count();
    long removed = present.stream().filter(peer -> !wanted.contains(peer)).count();
    long alive = node.listAlivePeers().stream().filter(wanted::contains).count();
    if (added + removed > 1) {
      throw new IOException("its voters are " + present + ", which is too far from " + wanted);
    } else if (!wanted.contains(node.getServerId())) {
      throw new IOException(questions.self() + " must hand over first");
    } else if (removed > 0 && 2 * alive <= wanted.size()) {
      throw new IOException("the other copies have no majority that runs");
    }
    requireLeading(shard, node, order);
    RaftCalls.change(node, new Configuration(wanted));
    // If nothing had to change, a leader that has been deposed would not have noticed.
    RaftCalls.confirm(node);
    requireLeading(shard, node, order);
  }

  private void requireLeading(ShardReplica shard, NodeImpl node, Order order) throws IOException {
    if (!node.isLeader() || shard.term() != order.term()) {
      throw new IOException(questions.self() + " no longer leads");
    }
  }

  private static <T> CompletableFuture<T> refuse(String reason) {
    return CompletableFuture.failedFuture(new IOException(reason));
  }
}
