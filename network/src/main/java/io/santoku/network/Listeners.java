package io.santoku.network;

import static java.lang.System.Logger.Level.WARNING;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.ServerChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;

/// The sockets on which a server accepts clients. For the thread that starts and stops the server.
public final class Listeners implements AutoCloseable {
  /// Takes over each client that is accepted. Two that are equal can share a wildcard socket.
  public interface Receiver {
    /// Called on the listeners' loop, with a channel that is on none yet.
    void adopt(Channel accepted);
  }

  private static final System.Logger LOG = System.getLogger(Listeners.class.getName());

  private final Transport transport;
  private final EventLoop loop;
  private final List<Channel> channels = new ArrayList<>();

  /// By port. A wildcard socket hears IPv4 and IPv6 alike, so its acceptor tells them apart.
  private final Map<Integer, Acceptor> wildcards = new HashMap<>();

  private final List<Path> socketFiles = new ArrayList<>();

  /// The loop must be one of that transport.
  public Listeners(Transport transport, EventLoop loop) {
    this.transport = transport;
    this.loop = loop;
  }

  /// Returns the port, which the system picks if the address has zero.
  public int openTcp(Receiver receiver, InetSocketAddress address, int backlog) throws IOException {
    boolean isWildcard = address.getAddress().isAnyLocalAddress();
    Acceptor acceptor = isWildcard ? wildcards.get(address.getPort()) : null;
    if (acceptor != null && acceptor.receiver.equals(receiver)) {
      acceptor.families.add(address.getAddress().getClass());
      return address.getPort();
    }
    acceptor = new Acceptor(receiver);
    acceptor.families.add(address.getAddress().getClass());
    ServerChannel channel;
    try {
      channel = transport.newTcpListener();
    } catch (RuntimeException unsupported) {
      throw new IOException("this system lacks that address family", unsupported);
    }
    channel.config().setOption(ChannelOption.SO_REUSEADDR, true);
    bind(channel, acceptor, address, backlog);
    int port = ((InetSocketAddress) channel.localAddress()).getPort();
    if (isWildcard) {
      wildcards.put(port, acceptor);
    }
    return port;
  }

  /// `permissions` is a mode as for chmod, or zero to leave it to the umask.
  public void openUnix(Receiver receiver, Path path, int permissions, int backlog)
      throws IOException {
    SocketFiles.removeStale(path);
    ServerChannel channel = transport.newUnixListener();
    channel.attr(Endpoints.SOCKET_FILE).set(path);
    SocketFiles.create(
        path,
        permissions,
        at -> bind(channel, new Acceptor(receiver), transport.unixAddress(at), backlog));
    socketFiles.add(path);
  }

  @Override
  public void close() {
    channels.forEach(channel -> channel.close().awaitUninterruptibly());
    for (Path path : socketFiles) {
      try {
        Files.deleteIfExists(path);
      } catch (IOException e) {
        LOG.log(WARNING, "Cannot remove " + path + ": " + e.getMessage());
      }
    }
  }

  private void bind(ServerChannel channel, Acceptor acceptor, SocketAddress address, int backlog)
      throws IOException {
    channel.config().setOption(ChannelOption.SO_BACKLOG, backlog);
    channel.pipeline().addLast(acceptor);
    ChannelFuture outcome = loop.register(channel).awaitUninterruptibly();
    if (outcome.isSuccess()) {
      outcome = channel.bind(address).awaitUninterruptibly();
    }
    if (!outcome.isSuccess()) {
      channel.close().awaitUninterruptibly();
      String message = String.valueOf(outcome.cause().getMessage());
      // Native transports put the call and its error number before the system's own words.
      throw new IOException(
          message.substring(message.lastIndexOf(':') + 1).strip(), outcome.cause());
    }
    channels.add(channel);
  }

  private final class Acceptor extends ChannelInboundHandlerAdapter {
    private final Receiver receiver;
    private final Set<Class<?>> families = new CopyOnWriteArraySet<>();

    Acceptor(Receiver receiver) {
      this.receiver = receiver;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object accepted) {
      var channel = (Channel) accepted;
      if (channel.remoteAddress() instanceof InetSocketAddress peer
          && !families.contains(peer.getAddress().getClass())) {
        channel.unsafe().closeForcibly();
      } else {
        receiver.adopt(channel);
      }
    }

    /// Usually the process is out of file descriptors, and trying again at once would spin.
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      var config = context.channel().config();
      if (config.isAutoRead()) {
        LOG.log(WARNING, "Cannot accept clients for the moment: " + cause.getMessage());
        config.setAutoRead(false);
        var _ = loop.schedule(() -> config.setAutoRead(true), 1, SECONDS);
      }
    }
  }
}
