package io.santoku.cluster.copy;

import static java.lang.System.Logger.Level.INFO;

import io.santoku.cluster.gossip.Knowledge;
import io.santoku.cluster.gossip.Lead;
import io.santoku.cluster.member.RaftCalls;
import io.santoku.cluster.member.Tasks;
import io.santoku.cluster.placement.Copy;
import io.santoku.cluster.replica.Leadership;
import io.santoku.engine.durability.Failures;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;

/// Has another copy lead a shard. Writes go on until that one has nearly caught up. Thread-safe.
public final class Successions {
  private static final System.Logger LOG = System.getLogger(Successions.class.getName());
  private static final Duration CATCH_UP_PATIENCE = Duration.ofSeconds(3);
  private static final Duration DRAIN_PATIENCE = Duration.ofSeconds(2);
  private static final Duration PARTING_PATIENCE = Duration.ofSeconds(5);
  private static final int PARTING_THREADS = 8;
  private static final long POLL_MILLIS = 5;

  private final LocalCopies copies;
  private final Followers followers;
  private final Knowledge knowledge;
  private final Duration electionTimeout;
  private final Set<Integer> underWay = ConcurrentHashMap.newKeySet();

  public Successions(
      LocalCopies copies, Followers followers, Knowledge knowledge, Duration electionTimeout) {
    this.copies = copies;
    this.followers = followers;
    this.knowledge = knowledge;
    this.electionTimeout = electionTimeout;
  }

  /// Before a clean shutdown: gives up every shard that another node can take. It blocks.
  public void handOverAll() {
    var leads = new ConcurrentHashMap<String, Integer>();
    knowledge.leads().forEach(lead -> leads.merge(lead.node(), 1, Integer::sum));
    long startNanos = System.nanoTime();
    try (var threads =
        Executors.newFixedThreadPool(
            PARTING_THREADS, Thread.ofPlatform().name("santoku-parting-", 1).factory())) {
      for (ShardReplica shard : copies.running()) {
        if (shard.ownLead() != null || shard.replica().isHandingOver()) {
          threads.execute(() -> part(shard, leads, startNanos));
        }
      }
    }
  }

  /// Returns once the successor, or some other, is known to lead.
  Lead handOver(ShardReplica shard, Copy successor) throws IOException, InterruptedException {
    if (!underWay.add(shard.shard())) {
      throw new IOException("it is handing over already");
    }
    try {
      long term = shard.term();
      awaitCatchUp(shard, successor);
      RaftCalls.require(shard.replica().handOver(successor.peer(), DRAIN_PATIENCE));
      return awaitSuccessor(shard, term);
    } finally {
      underWay.remove(shard.shard());
    }
  }

  private void part(ShardReplica shard, Map<String, Integer> leads, long startNanos) {
    var candidates = new ArrayList<>(knowledge.placement().shards().get(shard.shard()).voters());
    candidates.removeIf(copy -> copy.equals(shard.copy()) || knowledge.isSilent(copy.node()));
    String obstacle = "";
    try {
      while (underWay.contains(shard.shard()) && !hasPassed(PARTING_PATIENCE, startNanos)) {
        Thread.sleep(POLL_MILLIS);
      }
      while (shard.ownLead() != null
          && !candidates.isEmpty()
          && !hasPassed(PARTING_PATIENCE, startNanos)) {
        Copy next =
            Collections.min(
                candidates, Comparator.comparing(copy -> leads.getOrDefault(copy.node(), 0)));
        candidates.remove(next);
        leads.merge(next.node(), 1, Integer::sum);
        try {
          knowledge.learn(handOver(shard, next));
          return;
        } catch (IOException e) {
          obstacle = Failures.describe(e);
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    if (!obstacle.isEmpty()) {
      LOG.log(INFO, "Shard " + shard.shard() + " is not handed over: " + obstacle);
    }
  }

  private void awaitCatchUp(ShardReplica shard, Copy successor)
      throws IOException, InterruptedException {
    long index = shard.replica().appliedIndex();
    long startNanos = System.nanoTime();
    try {
      while (followers.lastIndexOf(shard.shard(), successor).get() < index) {
        if (hasPassed(CATCH_UP_PATIENCE, startNanos)) {
          throw new IOException(successor.node() + " has not caught up");
        }
        Thread.sleep(POLL_MILLIS);
      }
    } catch (ExecutionException e) {
      throw new IOException(successor.node() + " cannot lead: " + Tasks.describe(e), e);
    }
  }

  private Lead awaitSuccessor(ShardReplica shard, long term)
      throws IOException, InterruptedException {
    for (long startNanos = System.nanoTime(); !hasPassed(electionTimeout, startNanos); ) {
      Leadership known = shard.replica().leadership();
      if (known.term() > term && known.leader() != null) {
        return new Lead(shard.shard(), known.term(), Copy.nodeOf(known.leader()));
      }
      Thread.sleep(POLL_MILLIS);
    }
    throw new IOException("no other node has taken over");
  }

  private static boolean hasPassed(Duration time, long sinceNanos) {
    return System.nanoTime() - sinceNanos >= time.toNanos();
  }
}
