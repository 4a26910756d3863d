package io.santoku.cluster.transport;

import com.alipay.sofa.jraft.entity.PeerId;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Connections between nodes that, once the secret is proved, belong to a handler outside this
/// package, on a loop of its choice. Thread-safe.
///
/// The handler reads blocks, each of which the other end wrote as an `i32` length and that many
/// bytes. The listening end must write first.
public final class Streams {
  private record Acceptor(EventLoopGroup loops, Function<EventLoop, ChannelHandler> handlers) {}

  private final Identity identity;
  private final Executor resolver;
  private volatile @Nullable Acceptor acceptor;

  Streams(Identity identity, Executor resolver) {
    this.identity = identity;
    this.resolver = resolver;
  }

  /// Takes the streams that other nodes open.
  public void accept(EventLoopGroup loops, Function<EventLoop, ChannelHandler> handlers) {
    acceptor = new Acceptor(loops, handlers);
  }

  /// Completes once the handler has been added to the connection, or else fails.
  public CompletableFuture<Void> open(PeerId peer, EventLoop loop, ChannelHandler handler) {
    var opened = new CompletableFuture<Void>();
    var _ =
        CompletableFuture.completedFuture(peer)
            .thenApplyAsync(
                named -> new InetSocketAddress(named.getIp(), named.getPort()), resolver)
            .thenAccept(address -> connect(address, loop, new Opener(handler, opened)))
            .exceptionally(failure -> {
              opened.completeExceptionally(failure);
              return null;
            });
    return opened;
  }

  /// Moves a connection that has asked to be a stream off the loop that Raft uses.
  void adopt(Channel channel) {
    Acceptor taker = acceptor;
    if (taker == null || taker.loops.isShuttingDown()) {
      var _ = channel.close();
      return;
    }
    EventLoop loop = taker.loops.next();
    var _ =
        channel
            .deregister()
            .addListener(_ ->
                loop.register(channel)
                    .addListener(registration -> {
                      if (registration.isSuccess()) {
                        channel.pipeline().addLast(taker.handlers.apply(loop));
                      }
                    }));
  }

  private void connect(InetSocketAddress address, EventLoop loop, Opener opener) {
    if (address.isUnresolved()) {
      opener.opened.completeExceptionally(new IOException("its name is unknown"));
      return;
    }
    var _ =
        Handshake.call(address, identity, loop, opener)
            .addListener(done -> {
              if (!done.isSuccess()) {
                opener.opened.completeExceptionally(done.cause());
              }
            });
  }

  private static final class Opener extends ChannelInboundHandlerAdapter {
    private final ChannelHandler handler;
    private final CompletableFuture<Void> opened;

    Opener(ChannelHandler handler, CompletableFuture<Void> opened) {
      this.handler = handler;
      this.opened = opened;
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
      if (Handshake.PROVEN.equals(event)) {
        var _ = context.writeAndFlush(Frame.encodeStreamRequest());
        context.pipeline().replace(this, null, handler);
        opened.complete(null);
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      opened.completeExceptionally(cause);
      var _ = context.close();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      opened.completeExceptionally(new IOException("it closed the connection"));
    }
  }
}
