package io.santoku.console.http;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.handler.flow.FlowControlHandler;
import io.netty.handler.ssl.SslHandler;
import io.santoku.engine.Threads;
import io.santoku.network.Listeners;
import io.santoku.network.Transport;
import io.santoku.network.tls.TlsContext;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Serves HTTP/1.1 from a loop of its own, so that it takes no time from the database's. Each
/// request is answered on a virtual thread, which may block.
public final class HttpServer implements AutoCloseable {
  private static final int MAX_CONNECTIONS = 128;
  static final int MAX_BODY_BYTES = 2 << 20;
  private static final long MAX_MEMORY_BYTES = 256 << 20;

  private final Function<Request, Response> handler;
  private final ExecutorService handling =
      Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name("santoku-http-", 0).factory());
  private final MemoryBudget budget =
      new MemoryBudget(Math.min(MAX_MEMORY_BYTES, Runtime.getRuntime().maxMemory() / 4));
  private final EventLoop loop;
  private final Listeners listeners;
  private volatile @Nullable Thread loopThread;

  /// Oldest first. It belongs to the loop.
  private final Map<Channel, Conversation> connections = new LinkedHashMap<>();

  public HttpServer(Function<Request, Response> handler) {
    this.handler = handler;
    this.loop = new SingleThreadIoEventLoop(null, this::newLoopThread, NioIoHandler.newFactory());
    this.listeners = new Listeners(Transport.NIO, loop);
  }

  /// Returns the port, which the system picks if the address has zero.
  public int listen(@Nullable Supplier<TlsContext> tls, InetSocketAddress address, int backlog)
      throws IOException {
    return listeners.openTcp(new Entrance(this, tls), address, backlog);
  }

  /// Returns when no request is being answered any more.
  @Override
  public void close() {
    listeners.close();
    var _ = loop.shutdownGracefully(0, 5, SECONDS);
    if (loopThread != null) {
      Threads.joinUninterruptibly(loopThread);
    }
    handling.shutdownNow();
    handling.close();
  }

  private void adopt(Channel channel, @Nullable Supplier<TlsContext> tls) {
    if (connections.size() == MAX_CONNECTIONS && !closeOldestIdle()) {
      channel.unsafe().closeForcibly();
      return;
    }
    MemoryBudget.Share memory = budget.newShare();
    var conversation = new Conversation(handler, handling, memory);
    connections.put(channel, conversation);
    channel.config().setAutoRead(false);
    channel.pipeline().addLast(new ReadGate(conversation::awaitsRequest));
    if (tls != null) {
      channel.pipeline().addLast(new SslHandler(tls.get().newEngine()));
    }
    channel
        .pipeline()
        .addLast(
            new HttpServerCodec(),
            new BodyMeter(memory),
            new HttpObjectAggregator(MAX_BODY_BYTES, true),
            new FlowControlHandler(),
            new HttpServerKeepAliveHandler(),
            conversation);
    var _ = loop.register(channel);
    var _ = channel.closeFuture().addListener(_ -> connections.remove(channel));
  }

  /// Or connections that send nothing could keep out everyone, probes included.
  private boolean closeOldestIdle() {
    Channel idle =
        connections.entrySet().stream()
            .filter(each -> each.getValue().awaitsRequest())
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse(null);
    if (idle != null) {
      connections.remove(idle);
      var _ = idle.close();
    }
    return idle != null;
  }

  private Thread newLoopThread(Runnable task) {
    var created = new Thread(task, "santoku-http");
    loopThread = created;
    return created;
  }

  private record Entrance(HttpServer server, @Nullable Supplier<TlsContext> tls)
      implements Listeners.Receiver {
    @Override
    public void adopt(Channel accepted) {
      server.adopt(accepted, tls);
    }
  }
}
