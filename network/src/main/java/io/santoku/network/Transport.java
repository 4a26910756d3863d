package io.santoku.network;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelOption;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.channel.uring.IoUring;
import io.netty.channel.uring.IoUringBufferRingAllocator;
import io.netty.channel.uring.IoUringBufferRingConfig;
import io.netty.channel.uring.IoUringChannelOption;
import io.netty.channel.uring.IoUringIoHandler;
import io.netty.channel.uring.IoUringIoHandlerConfig;
import io.netty.channel.uring.IoUringServerDomainSocketChannel;
import io.netty.channel.uring.IoUringServerSocketChannel;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import jdk.net.ExtendedSocketOptions;

/// The ways to wait for sockets, best first.
public enum Transport {
  IO_URING,
  EPOLL,
  NIO;

  private static final int RING_ENTRIES = 512;
  private static final int COMPLETION_ENTRIES = 4096;
  private static final short RECEIVE_BUFFERS = 128;
  private static final short BUFFER_GROUP = 0;
  private static final int MAX_KEEP_ALIVE_SECONDS = Short.MAX_VALUE;

  public static Transport named(String name) {
    return valueOf(name.toUpperCase(Locale.ROOT));
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean isAvailable() {
    return switch (this) {
      // Without a ring of shared buffers, every idle connection would hold one of its own.
      case IO_URING -> IoUring.isAvailable() && IoUring.isRegisterBufferRingSupported();
      case EPOLL -> Epoll.isAvailable();
      case NIO -> true;
    };
  }

  IoHandlerFactory handler(ChunkPool chunks) {
    return switch (this) {
      case IO_URING -> IoUringIoHandler.newFactory(ringConfig(chunks));
      case EPOLL -> SteadyEpoll.newFactory();
      case NIO -> NioIoHandler.newFactory();
    };
  }

  ServerChannel newTcpListener() {
    return switch (this) {
      case IO_URING -> new IoUringServerSocketChannel();
      case EPOLL -> new EpollServerSocketChannel();
      case NIO -> new NioServerSocketChannel();
    };
  }

  ServerChannel newUnixListener() {
    return switch (this) {
      case IO_URING -> new IoUringServerDomainSocketChannel();
      case EPOLL -> new EpollServerDomainSocketChannel();
      case NIO -> new NioServerDomainSocketChannel();
    };
  }

  SocketAddress unixAddress(Path path) {
    return this == NIO
        ? UnixDomainSocketAddress.of(path)
        : new DomainSocketAddress(path.toString());
  }

  /// Prepares an accepted channel.
  void configure(Channel channel, Duration keepAlive) {
    ChannelConfig config = channel.config();
    if (this == IO_URING) {
      config.setOption(IoUringChannelOption.IO_URING_BUFFER_GROUP_ID, BUFFER_GROUP);
    }
    if (channel instanceof SocketChannel) {
      config.setOption(ChannelOption.TCP_NODELAY, true);
      if (!keepAlive.isZero()) {
        config.setOption(ChannelOption.SO_KEEPALIVE, true);
        config.setOption(
            keepAliveIdleOption(), (int) Math.min(keepAlive.toSeconds(), MAX_KEEP_ALIVE_SECONDS));
      }
    }
  }

  private ChannelOption<Integer> keepAliveIdleOption() {
    return switch (this) {
      case IO_URING -> IoUringChannelOption.TCP_KEEPIDLE;
      case EPOLL -> EpollChannelOption.TCP_KEEPIDLE;
      case NIO -> NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE);
    };
  }

  private static IoUringIoHandlerConfig ringConfig(ChunkPool chunks) {
    var fromPool =
        new IoUringBufferRingAllocator() {
          @Override
          public ByteBuf allocate() {
            return chunks.take();
          }

          @Override
          public void lastBytesRead(int attempted, int actual) {}
        };
    return new IoUringIoHandlerConfig()
        .setRingSize(RING_ENTRIES)
        .setCqSize(COMPLETION_ENTRIES)
        .setBufferRingConfig(
            IoUringBufferRingConfig.builder()
                .bufferGroupId(BUFFER_GROUP)
                .bufferRingSize(RECEIVE_BUFFERS)
                .batchSize(RECEIVE_BUFFERS)
                .incremental(false)
                .allocator(fromPool)
                .build());
  }
}
