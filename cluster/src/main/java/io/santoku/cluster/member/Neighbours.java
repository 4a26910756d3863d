package io.santoku.cluster.member;

import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.cluster.transport.NodeTransport;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/// The latest [Report]s of other nodes, and the asking for them. For one thread, the executor's.
final class Neighbours {
  static final String REPORT = "member.report";
  static final Duration PATIENCE = Duration.ofSeconds(3);

  /// A report was true at some moment between these two.
  record Heard(Report report, long askedNanos, long answeredNanos) {
    long silentMillis() {
      return (System.nanoTime() - answeredNanos) / 1_000_000;
    }
  }

  private final NodeTransport transport;
  private final Executor executor;
  private final Runnable onNews;
  private final Map<PeerId, Heard> heard = new HashMap<>();
  private final Set<PeerId> asked = new HashSet<>();

  Neighbours(NodeTransport transport, Executor executor, Runnable onNews) {
    this.transport = transport;
    this.executor = executor;
    this.onNews = onNews;
  }

  /// Any thread may. It tells the other how far the asker is.
  static CompletableFuture<Report> ask(NodeTransport transport, PeerId peer, Stage own) {
    return transport.ask(peer, REPORT, Fields.encode(own), PATIENCE).thenApply(Report::decode);
  }

  /// Asks those that owe no answer, and forgets all others.
  void poll(Set<PeerId> peers, Stage own) {
    heard.keySet().retainAll(peers);
    for (PeerId peer : peers) {
      if (asked.add(peer)) {
        long askedNanos = System.nanoTime();
        var _ =
            ask(transport, peer, own)
                .whenCompleteAsync(
                    (report, failure) -> note(peer, askedNanos, report, failure), executor);
      }
    }
  }

  /// The members that this node's own report lists, with what has been heard of each.
  View viewFrom(Report own, long aliveMillis) {
    return new View(
        own, own.raft().members().stream().map(id -> member(id, own, aliveMillis)).toList());
  }

  /// By the address at which each was asked.
  Map<PeerId, Heard> recent(long maxSilentMillis) {
    var recent = new HashMap<>(heard);
    recent.values().removeIf(each -> each.silentMillis() > maxSilentMillis);
    return recent;
  }

  private View.Member member(PeerId id, Report own, long aliveMillis) {
    boolean isVoter = own.raft().voters().contains(id);
    Heard latest = heard.get(id);
    if (id.equals(own.id())) {
      return new View.Member(id, isVoter, own, System.nanoTime(), true);
    } else if (latest == null || !latest.report().set().equals(own.set())) {
      return new View.Member(id, isVoter, null, 0, false);
    }
    return new View.Member(
        id, isVoter, latest.report(), latest.answeredNanos(), latest.silentMillis() <= aliveMillis);
  }

  private void note(PeerId peer, long askedNanos, Report report, @Nullable Throwable failure) {
    asked.remove(peer);
    if (failure == null) {
      heard.put(peer, new Heard(report, askedNanos, System.nanoTime()));
      onNews.run();
    }
  }
}
