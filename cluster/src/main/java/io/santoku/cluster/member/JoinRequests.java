package io.santoku.cluster.member;

import static java.lang.System.Logger.Level.WARNING;

import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.cluster.transport.NodeTransport;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/// Asks a leader to [add][Changes] this node to its set. For one thread, the executor's.
final class JoinRequests {
  private static final System.Logger LOG = System.getLogger(JoinRequests.class.getName());
  private static final long RETRY_MILLIS = 300;
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final MemberOptions options;
  private final SetKind kind;
  private final NodeTransport transport;
  private final Executor executor;
  private CompletableFuture<?> latest = CompletableFuture.completedFuture(null);
  private String lastRefusal = "";

  JoinRequests(MemberOptions options, SetKind kind, NodeTransport transport, Executor executor) {
    this.options = options;
    this.kind = kind;
    this.transport = transport;
    this.executor = executor;
  }

  /// Unless the last is unanswered, or has only just ended.
  void send(PeerId leader) {
    if (latest.isDone()) {
      // A cluster chooses its voters by itself.
      byte[] request = Fields.encode(options.self(), options.isVoter() && kind != SetKind.HOME);
      latest =
          transport
              .ask(leader, Changes.JOIN, request, PATIENCE)
              .handle((_, failure) -> failure == null ? "" : Tasks.describe(failure))
              .thenAcceptAsync(this::noteRefusal, executor)
              .thenRunAsync(
                  () -> {}, CompletableFuture.delayedExecutor(RETRY_MILLIS, TimeUnit.MILLISECONDS));
    }
  }

  private void noteRefusal(String reason) {
    if (!reason.isEmpty() && !reason.equals(lastRefusal)) {
      lastRefusal = reason;
      LOG.log(WARNING, "Cannot join the " + kind.noun + " yet: " + reason);
    }
  }
}
