package io.santoku.cluster.gossip;

import io.santoku.cluster.member.Fields;
import io.santoku.cluster.member.Membership;
import io.santoku.cluster.placement.PlacedNode;
import io.santoku.cluster.placement.Placement;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// Keeps a node's [Knowledge] fresh.
///
/// Each node sends a [Beat] to the home's leader alone, and gets [News] back, so its traffic does
/// not grow with the cluster. Only a node that has just been elected tells all the others itself,
/// which is quicker and works while the home has no leader.
public final class Gossip {
  public static final Duration PERIOD = Duration.ofMillis(200);

  static final String BEAT = "cluster.beat";
  static final String POKE = "cluster.poke";
  static final Duration PATIENCE = Duration.ofSeconds(2);

  private static final String ELECTED = "cluster.elected";

  private final Questions questions;
  private final Membership membership;
  private final Knowledge knowledge;
  private final Runnable wake;

  /// The nodes that owe an answer.
  private final Set<String> asked = ConcurrentHashMap.newKeySet();

  private volatile boolean isPoked;
  private volatile long stamp;
  private volatile long answeredNanos = System.nanoTime() - PATIENCE.toNanos();
  private volatile boolean isListed;

  // For the thread that calls [#send].
  private Set<Lead> announced = Set.of();
  private @Nullable Beat sent;
  private String sentTo = "";
  private long sentNanos;

  /// @param wake has [#send] called soon
  public Gossip(Questions questions, Membership membership, Knowledge knowledge, Runnable wake) {
    this.questions = questions;
    this.membership = membership;
    this.knowledge = knowledge;
    this.wake = wake;
    questions.handle(ELECTED, this::hearOfElections);
    questions.handle(
        POKE,
        _ -> {
          isPoked = true;
          wake.run();
          return CompletableFuture.completedFuture(true);
        });
  }

  /// Whether the home's leader has lately answered.
  public boolean isInTouch() {
    return isListed && System.nanoTime() - answeredNanos < PATIENCE.toNanos();
  }

  /// Sends it if it is news, or if one is due. For one thread.
  public void send(Beat beat) {
    announce(beat.leads());
    membership.setInTouch(isInTouch());
    String leader = Objects.toString(membership.likelyLeader(), "");
    boolean isDue = System.nanoTime() - sentNanos >= PERIOD.toNanos();
    if (leader.isEmpty()
        || !(isDue || isPoked || !beat.equals(sent) || !leader.equals(sentTo))
        || !asked.add(leader)) {
      return;
    }
    isPoked = false;
    sent = beat;
    sentTo = leader;
    sentNanos = System.nanoTime();
    var _ =
        questions
            .ask(leader, BEAT, PATIENCE, beat, stamp)
            .thenAccept(answer -> hear(News.read(answer)))
            .whenComplete((_, _) -> {
              asked.remove(leader);
              wake.run();
            });
  }

  private synchronized void hear(News news) {
    if (news.placement() != null) {
      knowledge.learn(news.placement());
    }
    if (news.bulletin() != null) {
      knowledge.learn(news.bulletin());
      stamp = news.stamp();
    }
    isListed = news.isListed();
    answeredNanos = System.nanoTime();
  }

  private void announce(List<Lead> own) {
    List<Lead> fresh = own.stream().filter(lead -> !announced.contains(lead)).toList();
    announced = Set.copyOf(own);
    Placement placement = knowledge.placement();
    for (PlacedNode node : fresh.isEmpty() ? List.<PlacedNode>of() : placement.nodes()) {
      var _ = questions.ask(node.name(), ELECTED, PATIENCE, placement.clusterId(), fresh);
    }
  }

  private CompletableFuture<?> hearOfElections(Fields message) {
    if (message.text().equals(knowledge.placement().clusterId())) {
      message.list(Lead::read).forEach(knowledge::learn);
    }
    return CompletableFuture.completedFuture(true);
  }
}
