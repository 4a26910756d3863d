package io.santoku.cluster.steer;

import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.cluster.gossip.Knowledge;
import io.santoku.cluster.gossip.Questions;
import io.santoku.cluster.member.Fields;
import io.santoku.cluster.member.Membership;
import io.santoku.cluster.member.Tasks;
import io.santoku.cluster.placement.Placement;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// What somebody asks of the home's leader.
///
/// @param node its name or id, if the verb takes one
/// @param number of copies, or of a shard, if the verb takes one
public record Request(Verb verb, String node, int number) implements Fields.Compound {
  static final String TOPIC = "cluster.request";

  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final long RETRY_MILLIS = 100;

  /// As [io.santoku.network.routing.Steering] has them.
  public enum Verb {
    ADD,
    DRAIN,
    REMOVE,
    SET_COPIES,
    PIN,
    UNPIN
  }

  /// @param refusal empty if it is done
  record Answer(String refusal, Placement placement) implements Fields.Compound {
    @Override
    public Object[] fields() {
      return new Object[] {refusal, placement};
    }
  }

  static Request read(Fields in) {
    return new Request(Verb.valueOf(in.text()), in.text(), in.integer());
  }

  /// It follows changes of leader for a while. When it completes, this node knows the outcome.
  public CompletableFuture<Void> send(
      Questions questions, Membership membership, Knowledge knowledge) {
    var result = new CompletableFuture<Void>();
    long deadlineNanos = System.nanoTime() + PATIENCE.toNanos();
    new Runnable() {
      @Override
      public void run() {
        var _ = ask(questions, membership.likelyLeader()).whenComplete(this::hear);
      }

      private void hear(Answer answer, @Nullable Throwable failure) {
        if (failure == null && answer.refusal.isEmpty()) {
          knowledge.learn(answer.placement);
          result.complete(null);
        } else if (failure == null) {
          result.completeExceptionally(new IOException(answer.refusal));
        } else if (System.nanoTime() - deadlineNanos < 0) {
          CompletableFuture.delayedExecutor(RETRY_MILLIS, TimeUnit.MILLISECONDS).execute(this);
        } else {
          result.completeExceptionally(
              new IOException(
                  "The change is not confirmed, and may yet be made: " + Tasks.describe(failure)));
        }
      }
    }.run();
    return result;
  }

  @Override
  public Object[] fields() {
    return new Object[] {verb, node, number};
  }

  private CompletableFuture<Answer> ask(Questions questions, @Nullable PeerId leader) {
    return leader == null
        ? CompletableFuture.failedFuture(new IOException("the cluster has no leader"))
        : questions
            .ask(leader.toString(), TOPIC, PATIENCE, this)
            .thenApply(in -> new Answer(in.text(), Placement.read(in)));
  }
}
