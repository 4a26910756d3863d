package io.santoku.cluster.copy;

import com.alipay.sofa.jraft.core.NodeImpl;
import io.santoku.cluster.gossip.Questions;
import io.santoku.cluster.member.Fields;
import io.santoku.cluster.member.Tasks;
import io.santoku.cluster.placement.Copy;
import io.santoku.engine.Role;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/// Asks how far other copies are, and answers for this node's. Thread-safe, and nothing in it
/// waits.
public final class Followers {
  private static final String TOPIC = "cluster.progress";
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private final Questions questions;
  private final LocalCopies copies;

  public Followers(Questions questions, LocalCopies copies) {
    this.questions = questions;
    this.copies = copies;
    questions.handle(TOPIC, in -> answer(in.integer(), Copy.read(in)));
  }

  /// The last index of its log, or zero while it loads a snapshot. It fails unless the copy could
  /// lead.
  CompletableFuture<Long> lastIndexOf(int shard, Copy copy) {
    return questions.ask(copy.node(), TOPIC, PATIENCE, shard, copy).thenApply(Fields::number);
  }

  private CompletableFuture<Long> answer(int number, Copy copy) {
    ShardReplica shard = copies.get(number);
    NodeImpl node = shard == null ? null : shard.node();
    if (shard == null || node == null || !copy.equals(shard.copy()) || copies.isStopping()) {
      return CompletableFuture.failedFuture(new IOException("its copy does not run"));
    } else if (shard.store().role() == Role.REBUILDING) {
      return CompletableFuture.completedFuture(0L);
    }
    // Off the thread that answers all questions, since it may wait for Raft's lock.
    return Tasks.submit(Thread::startVirtualThread, node::getLastLogIndex);
  }
}
