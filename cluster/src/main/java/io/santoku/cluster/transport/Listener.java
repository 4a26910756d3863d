package io.santoku.cluster.transport;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.SocketProtocolFamily;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.nio.channels.spi.SelectorProvider;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Accepts other nodes' connections, and passes their requests on. All runs on one event loop.
final class Listener {
  private static final System.Logger LOG = System.getLogger(Listener.class.getName());

  private static final int MAX_UNPROVEN = 256;
  private static final int MAX_SECONDS_TO_CLOSE = 5;
  private static final long MIN_NANOS_BETWEEN_WARNINGS = TimeUnit.SECONDS.toNanos(10);

  private final Identity identity;
  private final Requests requests;
  private final Streams streams;
  private @Nullable Channel socket;
  private int unproven;
  private long lastWarningNanos = System.nanoTime() - MIN_NANOS_BETWEEN_WARNINGS;

  Listener(Identity identity, Requests requests, Streams streams) {
    this.streams = streams;
    this.identity = identity;
    this.requests = requests;
  }

  void bind(InetSocketAddress address, EventLoop loop) throws IOException {
    // Or 0.0.0.0 would stand for every IPv6 address too.
    SocketProtocolFamily family =
        address.getAddress() instanceof Inet4Address
            ? SocketProtocolFamily.INET
            : SocketProtocolFamily.INET6;
    ChannelFactory<NioServerSocketChannel> sockets =
        () -> new NioServerSocketChannel(SelectorProvider.provider(), family);
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loop)
            .channelFactory(sockets)
            .option(ChannelOption.SO_REUSEADDR, true)
            .childOption(ChannelOption.TCP_NODELAY, true)
            .childOption(ChannelOption.SO_KEEPALIVE, true)
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    accept(channel);
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw new IOException(
          "Cannot listen for other nodes on %s:%d: %s"
              .formatted(address.getHostString(), address.getPort(), Reasons.of(bound.cause())),
          bound.cause());
    }
    socket = bound.channel();
  }

  /// Accepts no more. The connections end with the loop.
  void close() {
    if (socket != null) {
      var _ = socket.close().awaitUninterruptibly(MAX_SECONDS_TO_CLOSE, TimeUnit.SECONDS);
    }
  }

  private void accept(Channel channel) {
    if (unproven == MAX_UNPROVEN) {
      drop(channel, "too many connections have yet to prove the secret");
    } else {
      Handshake.addTo(channel, identity, false);
      channel.pipeline().addLast(new Caller());
      unproven++;
    }
  }

  private void drop(Channel channel, String reason) {
    long now = System.nanoTime();
    boolean isDue = now - lastWarningNanos >= MIN_NANOS_BETWEEN_WARNINGS;
    lastWarningNanos = isDue ? now : lastWarningNanos;
    LOG.log(
        isDue ? Level.WARNING : Level.DEBUG,
        "Closed a connection to raft-port from " + channel.remoteAddress() + ": " + reason);
    var _ = channel.close();
  }

  private final class Caller extends SimpleChannelInboundHandler<ByteBuf> {
    private boolean isProven;

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
      if (Handshake.PROVEN.equals(event)) {
        isProven = true;
        unproven--;
      }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
      unproven -= isProven ? 0 : 1;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) throws IOException {
      Frame frame = Frame.read(bytes);
      if (frame.kind() == Kind.STREAM) {
        context.pipeline().remove(this);
        streams.adopt(context.channel());
      } else {
        requests.serve(frame, context.channel());
      }
    }

    /// A node that takes no answers gets to ask nothing more.
    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
      context.channel().config().setAutoRead(context.channel().isWritable());
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      if (isProven && cause instanceof SocketException) {
        var _ = context.close();
      } else {
        drop(context.channel(), Reasons.of(cause));
      }
    }
  }
}
