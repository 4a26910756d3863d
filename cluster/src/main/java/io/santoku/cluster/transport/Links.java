package io.santoku.cluster.transport;

import com.alipay.sofa.jraft.util.Endpoint;
import io.netty.buffer.ByteBuf;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;

/// A [Link] to each node that this one has lately called, shared by all its groups. Thread-safe.
final class Links {
  private static final long DEADLINE_CHECK_MILLIS = 25;

  private final Identity identity;
  private final EventLoop loop;
  private final Executor resolver;
  private final Map<Endpoint, Link> links = new ConcurrentHashMap<>();
  private final AtomicLong lastId = new AtomicLong();
  private boolean isClosed;

  Links(Identity identity, EventLoop loop, Executor resolver) {
    this.identity = identity;
    this.loop = loop;
    this.resolver = resolver;
    var _ =
        loop.scheduleWithFixedDelay(
            this::checkDeadlines, 0, DEADLINE_CHECK_MILLIS, TimeUnit.MILLISECONDS);
  }

  /// @param encoder makes the frame with a given id, before this returns
  CompletableFuture<Frame> call(Endpoint peer, LongFunction<ByteBuf> encoder, long timeoutMillis) {
    long id = lastId.incrementAndGet();
    ByteBuf frame;
    try {
      frame = encoder.apply(id);
    } catch (IllegalArgumentException e) {
      return CompletableFuture.failedFuture(new IOException(e.getMessage()));
    }
    synchronized (this) {
      return isClosed
          ? CompletableFuture.failedFuture(new IOException("this node is shutting down"))
          : links
              .computeIfAbsent(peer, _ -> new Link(peer, identity, loop, resolver))
              .send(id, frame, timeoutMillis);
    }
  }

  /// Fails every call.
  void close() {
    synchronized (this) {
      if (isClosed) {
        return;
      }
      isClosed = true;
    }
    var _ = loop.submit(() -> links.values().forEach(Link::close)).awaitUninterruptibly();
  }

  private void checkDeadlines() {
    long now = System.nanoTime();
    links.values().forEach(link -> link.checkDeadlines(now));
    synchronized (this) {
      links.values().removeIf(link -> link.isIdle(now));
    }
  }
}
