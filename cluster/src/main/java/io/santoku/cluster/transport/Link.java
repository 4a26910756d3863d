package io.santoku.cluster.transport;

import com.alipay.sofa.jraft.util.Endpoint;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// This node's requests to one other, which arrive in order or fail. It connects when it has
/// something to send. [#send] is thread-safe and never waits; the rest runs on the event loop.
final class Link {
  private static final System.Logger LOG = System.getLogger(Link.class.getName());

  private static final int MAX_CALLS = 16_384;
  private static final long MAX_UNSENT_BYTES = 32 << 20;
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  /// A connection that leaves requests unanswered for so long may lead nowhere, and TCP would take
  /// minutes to say so.
  private static final long MAX_SILENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

  private static final long MAX_IDLE_NANOS = TimeUnit.MINUTES.toNanos(1);

  /// After a warning, so that a peer that comes and goes does not fill the log.
  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final Endpoint peer;
  private final Identity identity;
  private final EventLoop loop;
  private final Executor resolver;
  private final AtomicInteger callCount = new AtomicInteger();
  private final AtomicLong unsentBytes = new AtomicLong();

  private final Map<Long, Call> calls = new HashMap<>();
  private final Map<Long, ByteBuf> awaitingConnection = new LinkedHashMap<>();
  private @Nullable Attempt attempt;
  private long lastAttemptNanos = System.nanoTime() - RETRY_NANOS;
  private long lastUsedNanos = System.nanoTime();
  private @Nullable String reportedProblem;
  private long reportedNanos = System.nanoTime() - QUIET_NANOS;
  private boolean isClosed;

  Link(Endpoint peer, Identity identity, EventLoop loop, Executor resolver) {
    this.peer = peer;
    this.identity = identity;
    this.loop = loop;
    this.resolver = resolver;
  }

  /// Fails with a [TimeoutException] or an [IOException].
  CompletableFuture<Frame> send(long id, ByteBuf frame, long timeoutMillis) {
    if (callCount.get() >= MAX_CALLS || unsentBytes.get() >= MAX_UNSENT_BYTES) {
      return CompletableFuture.failedFuture(new NotSentException(peer + " is too far behind"));
    }
    var call =
        new Call(
            new CompletableFuture<>(),
            System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeoutMillis));
    callCount.incrementAndGet();
    unsentBytes.addAndGet(frame.readableBytes());
    try {
      loop.execute(() -> begin(id, frame, call));
    } catch (RejectedExecutionException _) {
      call.answer.completeExceptionally(new IOException("this node is shutting down"));
    }
    return call.answer;
  }

  /// Fails the calls that are overdue.
  void checkDeadlines(long nowNanos) {
    List<Long> overdue =
        calls.entrySet().stream()
            .filter(call -> nowNanos - call.getValue().deadlineNanos >= 0)
            .map(Map.Entry::getKey)
            .toList();
    for (long id : overdue) {
      fail(id, new TimeoutException(peer + " did not answer in time"));
    }
    if (!overdue.isEmpty() && attempt != null && attempt.isSilent(nowNanos)) {
      attempt.end("it has stopped answering");
    }
  }

  boolean isIdle(long nowNanos) {
    return attempt == null && callCount.get() == 0 && nowNanos - lastUsedNanos > MAX_IDLE_NANOS;
  }

  void close() {
    isClosed = true;
    if (attempt != null) {
      attempt.end("this node is shutting down");
    }
  }

  private void begin(long id, ByteBuf frame, Call call) {
    calls.put(id, call);
    lastUsedNanos = System.nanoTime();
    if (attempt != null && attempt.isProven) {
      attempt.write(frame);
      return;
    }
    awaitingConnection.put(id, frame);
    if (isClosed) {
      fail(id, new IOException("this node is shutting down"));
    } else if (attempt == null) {
      attempt = new Attempt();
      long delayNanos = lastAttemptNanos + RETRY_NANOS - lastUsedNanos;
      var _ = loop.schedule(attempt::resolve, delayNanos, TimeUnit.NANOSECONDS);
    }
  }

  private @Nullable Call finish(long id) {
    Call call = calls.remove(id);
    if (call != null) {
      callCount.decrementAndGet();
    }
    return call;
  }

  private void fail(long id, Exception failure) {
    ByteBuf unsent = awaitingConnection.remove(id);
    if (unsent != null) {
      unsentBytes.addAndGet(-unsent.readableBytes());
    }
    Call call = finish(id);
    if (call != null) {
      call.answer.completeExceptionally(failure);
    }
  }

  private record Call(CompletableFuture<Frame> answer, long deadlineNanos) {}

  /// One connection, from the lookup of the peer's name to its end.
  private final class Attempt extends SimpleChannelInboundHandler<ByteBuf> {
    private @Nullable Channel channel;
    private boolean isProven;
    private boolean isAwaitingAnswer;
    private long awaitingSinceNanos;

    /// The name is looked up each time, and off the loop, as that may block.
    void resolve() {
      lastAttemptNanos = System.nanoTime();
      try {
        var _ =
            CompletableFuture.supplyAsync(
                    () -> new InetSocketAddress(peer.getIp(), peer.getPort()), resolver)
                .whenCompleteAsync(this::connect, loop);
      } catch (RejectedExecutionException _) {
        end("too many names are being looked up");
      }
    }

    private void connect(@Nullable InetSocketAddress address, @Nullable Throwable failure) {
      if (address == null || address.isUnresolved()) {
        end(failure == null ? "its name is unknown" : Reasons.of(failure));
      } else if (isCurrent()) {
        var connecting = Handshake.call(address, identity, loop, this);
        channel = connecting.channel();
        var _ =
            connecting.addListener(done -> {
              if (!done.isSuccess()) {
                end(Reasons.of(done.cause()));
              }
            });
      }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
      if (Handshake.PROVEN.equals(event) && isCurrent()) {
        isProven = true;
        if (reportedProblem != null) {
          LOG.log(Level.INFO, "Connected to node " + peer);
          reportedProblem = null;
        }
        List<ByteBuf> frames = List.copyOf(awaitingConnection.values());
        awaitingConnection.clear();
        frames.forEach(this::write);
      }
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
      isAwaitingAnswer = false;
      Frame frame = Frame.read(bytes);
      Call call = finish(frame.id());
      if (call == null) {
        return;
      }
      if (frame.kind() == Kind.FAILURE) {
        call.answer.completeExceptionally(new IOException(frame.failure()));
      } else {
        call.answer.complete(frame);
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      end(Reasons.of(cause));
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      end("it closed the connection");
    }

    void write(ByteBuf frame) {
      if (!isAwaitingAnswer) {
        isAwaitingAnswer = true;
        awaitingSinceNanos = System.nanoTime();
      }
      int bytes = frame.readableBytes();
      var _ =
          Objects.requireNonNull(channel)
              .writeAndFlush(frame)
              .addListener(_ -> unsentBytes.addAndGet(-bytes));
    }

    boolean isSilent(long nowNanos) {
      return isAwaitingAnswer && nowNanos - awaitingSinceNanos > MAX_SILENCE_NANOS;
    }

    void end(String problem) {
      if (!isCurrent()) {
        return;
      }
      attempt = null;
      if (channel != null) {
        var _ = channel.close();
      }
      String message = "Cannot reach node " + peer + ": " + problem;
      long now = System.nanoTime();
      if (!isClosed && !problem.equals(reportedProblem) && now - reportedNanos >= QUIET_NANOS) {
        reportedNanos = now;
        LOG.log(Level.WARNING, message);
        reportedProblem = problem;
      }
      IOException failure = isProven ? new IOException(message) : new NotSentException(message);
      List.copyOf(calls.keySet()).forEach(id -> fail(id, failure));
    }

    private boolean isCurrent() {
      return this.equals(attempt);
    }
  }
}
