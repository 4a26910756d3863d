package io.santoku.cluster.forward;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.santoku.cluster.transport.NodeTransport;
import io.santoku.cluster.transport.NotSentException;
import io.santoku.engine.durability.Failures;
import io.santoku.network.routing.Cluster;
import io.santoku.network.routing.ShardCalls;
import io.santoku.network.routing.Standing;
import io.santoku.network.routing.Undelivered;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/// Calls to shards' leaders, as questions between nodes.
///
///     question: | shard: i32 | request |
///     answer:   | verdict: u8 | the handler's answer, or a reason |
public final class LeaderCalls implements ShardCalls {
  private static final String PREFIX = "shard:";

  private enum Verdict {
    ANSWERED,
    NOT_RUN,
    IN_DOUBT,

    /// The handler threw, and would again.
    FAILED
  }

  @SuppressWarnings("ArrayRecordComponent") // Results are never compared.
  private record Result(Verdict verdict, byte[] body) {
    Result(Verdict verdict, String reason) {
      this(verdict, reason.getBytes(UTF_8));
    }

    static Result read(byte[] bytes) {
      return new Result(Verdict.values()[bytes[0]], Arrays.copyOfRange(bytes, 1, bytes.length));
    }

    byte[] toBytes() {
      return ByteBuffer.allocate(1 + body.length).put((byte) verdict.ordinal()).put(body).array();
    }
  }

  private final Cluster cluster;
  private final NodeTransport transport;
  private final Map<String, Handler> handlers = new ConcurrentHashMap<>();

  public LeaderCalls(Cluster cluster, NodeTransport transport) {
    this.cluster = cluster;
    this.transport = transport;
  }

  @Override
  public void handle(String service, Handler handler) {
    handlers.put(service, handler);
    transport.handle(
        PREFIX + service,
        question -> {
          byte[] request = Arrays.copyOfRange(question, Integer.BYTES, question.length);
          return answer(ByteBuffer.wrap(question).getInt(), service, request)
              .thenApply(Result::toBytes);
        });
  }

  @Override
  public CompletableFuture<byte[]> call(
      int shard, String service, byte[] request, boolean isRepeatable, Duration timeout) {
    var call = new Call(shard, service, request, isRepeatable, timeout);
    call.attempt();
    return call.outcome;
  }

  private CompletableFuture<Result> answer(int shard, String service, byte[] request) {
    Handler handler = handlers.get(service);
    CompletableFuture<byte[]> answer;
    if (cluster.standing(shard) != Standing.LEADS) {
      answer = failedFuture(new Undelivered(Leaders.noneFor(shard), false));
    } else if (handler == null) {
      answer = failedFuture(new Undelivered("the node does not answer '" + service + "'", false));
    } else {
      answer =
          CompletableFuture.completedFuture(request)
              .thenCompose(given -> handler.answer(shard, given));
    }
    return answer.handle(LeaderCalls::resultOf);
  }

  private static Result resultOf(byte[] answer, @Nullable Throwable failure) {
    if (failure == null) {
      return new Result(Verdict.ANSWERED, answer);
    }
    Verdict verdict =
        Failures.unwrap(failure) instanceof Undelivered why
            ? (why.mayHaveRun() ? Verdict.IN_DOUBT : Verdict.NOT_RUN)
            : Verdict.FAILED;
    return new Result(verdict, reasonOf(failure));
  }

  private static Result unanswered(Throwable failure) {
    boolean wasSent = !(Failures.unwrap(failure) instanceof NotSentException);
    return new Result(wasSent ? Verdict.IN_DOUBT : Verdict.NOT_RUN, reasonOf(failure));
  }

  private static String reasonOf(Throwable failure) {
    Throwable cause = Failures.unwrap(failure);
    return cause instanceof TimeoutException
        ? "the shard's leader did not answer in time"
        : Failures.describe(cause);
  }

  /// One attempt follows another, so no two threads use it at once.
  private final class Call {
    final CompletableFuture<byte[]> outcome = new CompletableFuture<>();

    private final int shard;
    private final String service;
    private final byte[] request;
    private final boolean isRepeatable;
    private final long deadlineNanos;
    private int misses;
    private boolean mayHaveRun;

    Call(int shard, String service, byte[] request, boolean isRepeatable, Duration timeout) {
      this.shard = shard;
      this.service = service;
      this.request = request;
      this.isRepeatable = isRepeatable;
      this.deadlineNanos = System.nanoTime() + timeout.toNanos();
    }

    void attempt() {
      long leftNanos = deadlineNanos - System.nanoTime();
      String leader =
          cluster.standing(shard) == Standing.LEADS ? null : Leaders.elsewhere(cluster, shard);
      CompletableFuture<Result> result =
          leader == null
              ? answer(shard, service, request).orTimeout(leftNanos, NANOSECONDS)
              : ask(leader, Duration.ofNanos(leftNanos));
      var _ = result.exceptionally(LeaderCalls::unanswered).thenAccept(this::conclude);
    }

    private CompletableFuture<Result> ask(String leader, Duration timeout) {
      byte[] question =
          ByteBuffer.allocate(Integer.BYTES + request.length).putInt(shard).put(request).array();
      return transport
          .ask(Leaders.peerNamed(leader), PREFIX + service, question, timeout)
          .thenApply(Result::read);
    }

    private void conclude(Result result) {
      if (result.verdict == Verdict.ANSWERED) {
        outcome.complete(result.body);
        return;
      }
      mayHaveRun |= result.verdict != Verdict.NOT_RUN;
      long pauseMillis = Leaders.pauseMillis(++misses);
      if (result.verdict == Verdict.FAILED
          || (mayHaveRun && !isRepeatable)
          || deadlineNanos - System.nanoTime() < MILLISECONDS.toNanos(2 * pauseMillis)) {
        outcome.completeExceptionally(new Undelivered(new String(result.body, UTF_8), mayHaveRun));
      } else if (!outcome.isDone()) {
        CompletableFuture.delayedExecutor(pauseMillis, MILLISECONDS).execute(this::attempt);
      }
    }
  }
}
