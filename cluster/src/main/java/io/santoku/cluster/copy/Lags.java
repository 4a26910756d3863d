package io.santoku.cluster.copy;

import com.alipay.sofa.jraft.core.NodeImpl;
import io.santoku.cluster.gossip.Knowledge;
import io.santoku.cluster.gossip.Lead;
import io.santoku.cluster.gossip.Questions;
import io.santoku.cluster.member.Fields;
import io.santoku.cluster.placement.Copy;
import io.santoku.cluster.placement.Placement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/// Finds how far each copy is behind its leader. It asks the nodes only when somebody wants to
/// know, since indexes in the gossip would make every beat news. Thread-safe, and nothing in it
/// waits.
public final class Lags {
  private static final String TOPIC = "cluster.applied";
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private final Questions questions;
  private final LocalCopies copies;
  private final Knowledge knowledge;
  private CompletableFuture<List<Map<String, Long>>> latest =
      CompletableFuture.completedFuture(List.of());

  private record ShardCopy(int shard, Copy copy) implements Fields.Compound {
    static ShardCopy read(Fields in) {
      return new ShardCopy(in.integer(), Copy.read(in));
    }

    @Override
    public Object[] fields() {
      return new Object[] {shard, copy};
    }
  }

  public Lags(Questions questions, LocalCopies copies, Knowledge knowledge) {
    this.questions = questions;
    this.copies = copies;
    this.knowledge = knowledge;
    questions.handle(TOPIC, _ -> CompletableFuture.completedFuture(ownIndexes()));
  }

  /// As [io.santoku.network.routing.Steering#lags]. Those who ask at once share one survey.
  public synchronized CompletableFuture<List<Map<String, Long>>> measure() {
    if (latest.isDone()) {
      latest = survey(knowledge.placement());
    }
    return latest.copy();
  }

  private CompletableFuture<List<Map<String, Long>>> survey(Placement placement) {
    var applied = new ConcurrentHashMap<ShardCopy, Long>();
    CompletableFuture<?>[] answers =
        placement.nodes().stream()
            .filter(node -> !knowledge.isSilent(node.name()))
            .map(node ->
                questions
                    .ask(node.name(), TOPIC, PATIENCE)
                    .thenAccept(in -> applied.putAll(in.map(ShardCopy::read, Fields::number))))
            .toArray(CompletableFuture<?>[]::new);
    return CompletableFuture.allOf(answers)
        .handle((_, _) ->
            IntStream.range(0, placement.shards().size())
                .mapToObj(shard -> lagsOf(placement, shard, applied))
                .toList());
  }

  private Map<String, Long> lagsOf(Placement placement, int shard, Map<ShardCopy, Long> applied) {
    Lead lead = knowledge.lead(shard);
    Copy leader = lead == null ? null : placement.shards().get(shard).copyOn(lead.node());
    Long ahead = leader == null ? null : applied.get(new ShardCopy(shard, leader));
    var lags = new TreeMap<String, Long>();
    for (Copy copy : placement.shards().get(shard).copies()) {
      Long index = applied.get(new ShardCopy(shard, copy));
      if (ahead != null && index != null && !copy.equals(leader)) {
        // It may have answered a moment after the leader.
        lags.put(copy.node(), Math.max(ahead - index, 0));
      }
    }
    return lags;
  }

  private List<Map.Entry<ShardCopy, Long>> ownIndexes() {
    var indexes = new ArrayList<Map.Entry<ShardCopy, Long>>();
    for (ShardReplica shard : copies.running()) {
      Copy copy = shard.copy();
      NodeImpl node = shard.node();
      if (copy != null && node != null) {
        indexes.add(Map.entry(new ShardCopy(shard.shard(), copy), node.getLastAppliedLogIndex()));
      }
    }
    return indexes;
  }
}
