package io.santoku.cluster.gossip;

import io.santoku.cluster.member.Membership;
import io.santoku.cluster.member.Peers;
import io.santoku.cluster.placement.Copy;
import io.santoku.cluster.placement.Placement;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// The home leader's end of the [Gossip]: it takes the nodes' [Beat]s, and answers them.
/// Thread-safe.
public final class RollCall {
  private final Questions questions;
  private final Membership membership;
  private final Knowledge knowledge;
  private final Duration patience;
  private final Runnable onChange;
  private final Map<String, Heard> heard = new ConcurrentHashMap<>();
  private volatile Edition edition = new Edition(0, Bulletin.NONE);
  private volatile long openedNanos;
  private volatile boolean isOpen;

  private record Heard(Beat beat, long nanos) {}

  private record Edition(long stamp, Bulletin bulletin) {}

  /// @param patience how long a node may go unheard before it counts as silent
  public RollCall(
      Questions questions,
      Membership membership,
      Knowledge knowledge,
      Duration patience,
      Runnable onChange) {
    this.questions = questions;
    this.membership = membership;
    this.knowledge = knowledge;
    this.patience = patience;
    this.onChange = onChange;
    questions.handle(Gossip.BEAT, in -> answer(Beat.read(in), in.number()));
  }

  /// As this node begins to lead the home. Nobody's silence before then counts.
  public void open() {
    heard.clear();
    edition = new Edition(0, Bulletin.NONE);
    openedNanos = System.nanoTime();
    isOpen = true;
    membership.view().members().forEach(member -> poke(member.id().toString()));
  }

  public void close() {
    isOpen = false;
  }

  /// For those who have yet to hear of them.
  public void publish(Placement committed) {
    if (committed.epoch() > knowledge.placement().epoch()) {
      knowledge.learn(committed);
      committed.nodes().forEach(node -> poke(node.name()));
    }
  }

  public void publish(Bulletin bulletin) {
    if (!bulletin.equals(edition.bulletin)) {
      edition = new Edition(ThreadLocalRandom.current().nextLong() | 1, bulletin);
      knowledge.learn(bulletin);
    }
  }

  /// Of the nodes that are not silent.
  public List<Beat> beats() {
    heard
        .values()
        .removeIf(
            each -> isOld(each.nanos) && knowledge.placement().node(each.beat.name()) == null);
    return heard.values().stream().filter(each -> !isOld(each.nanos)).map(Heard::beat).toList();
  }

  /// Null if the node is silent, or has yet to be heard.
  public @Nullable Beat beatOf(String node) {
    Heard latest = heard.get(node);
    return latest == null || isOld(latest.nanos) ? null : latest.beat;
  }

  public Duration silenceOf(String node) {
    Heard latest = heard.get(node);
    return Duration.ofNanos(System.nanoTime() - (latest == null ? openedNanos : latest.nanos));
  }

  public boolean isSilent(String node) {
    return silenceOf(node).compareTo(patience) > 0;
  }

  /// Whether the node has answered, or has had the time to.
  public boolean isAccountedFor(String node) {
    return heard.containsKey(node) || isSilent(node);
  }

  public boolean isReady(String node) {
    Beat beat = beatOf(node);
    return beat != null && beat.isReady();
  }

  public boolean isRunning(int shard, Copy copy) {
    Beat beat = beatOf(copy.node());
    return beat != null && Objects.equals(beat.running().get(shard), copy.number());
  }

  public boolean isLost(int shard, Copy copy) {
    Beat beat = beatOf(copy.node());
    return beat != null && Objects.equals(beat.lost().get(shard), copy.number());
  }

  private CompletableFuture<News> answer(Beat beat, long knownStamp) {
    Placement placement = knowledge.placement();
    if (!isOpen) {
      return CompletableFuture.failedFuture(new IOException("this node does not lead the cluster"));
    }
    boolean isOurs = beat.clusterId().isEmpty() || beat.clusterId().equals(placement.clusterId());
    if (isOurs) {
      beat.leads().forEach(knowledge::learn);
    }
    Heard before = heard.put(beat.name(), new Heard(beat, System.nanoTime()));
    if (before == null || isOld(before.nanos) || !before.beat.equals(beat)) {
      onChange.run();
    }
    Edition latest = edition;
    return CompletableFuture.completedFuture(
        new News(
            membership.view().self().raft().lists(Peers.parse(beat.name())),
            beat.epoch() < placement.epoch() ? placement : null,
            latest.stamp,
            latest.stamp == 0 || latest.stamp == knownStamp ? null : latest.bulletin));
  }

  private void poke(String node) {
    var _ = questions.ask(node, Gossip.POKE, Gossip.PATIENCE);
  }

  private boolean isOld(long nanos) {
    return System.nanoTime() - nanos > patience.toNanos();
  }
}
