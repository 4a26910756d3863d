package io.santoku.network;

import io.netty.buffer.ByteBuf;
import io.netty.channel.AbstractChannel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelMetadata;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelConfig;
import io.netty.channel.EventLoop;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/// Takes the place of a socket: what is written goes straight to an [InnerSession].
final class InnerChannel extends AbstractChannel {
  private static final ChannelMetadata METADATA = new ChannelMetadata(false);

  private final ChannelConfig config = new DefaultChannelConfig(this);
  private final InnerSession session;
  private volatile boolean isOpen = true;

  InnerChannel(InnerSession session) {
    super(null);
    this.session = session;
  }

  @Override
  public ChannelConfig config() {
    return config;
  }

  @Override
  public boolean isOpen() {
    return isOpen;
  }

  @Override
  public boolean isActive() {
    return isOpen;
  }

  @Override
  public ChannelMetadata metadata() {
    return METADATA;
  }

  @Override
  protected void doWrite(ChannelOutboundBuffer written) {
    while (written.current() instanceof ByteBuf bytes) {
      session.sent(bytes.memoryAddress() + bytes.readerIndex(), bytes.readableBytes());
      written.remove();
    }
  }

  @Override
  protected void doClose() {
    isOpen = false;
  }

  @Override
  protected void doDisconnect() {
    doClose();
  }

  @Override
  protected void doBeginRead() {}

  @Override
  protected void doBind(SocketAddress address) {
    throw new UnsupportedOperationException("it has no socket");
  }

  @Override
  protected boolean isCompatible(EventLoop loop) {
    return true;
  }

  @Override
  protected @Nullable SocketAddress localAddress0() {
    return null;
  }

  @Override
  protected @Nullable SocketAddress remoteAddress0() {
    return null;
  }

  @Override
  protected AbstractUnsafe newUnsafe() {
    return new AbstractUnsafe() {
      @Override
      public void connect(SocketAddress remote, SocketAddress local, ChannelPromise promise) {
        var _ = promise.setFailure(new UnsupportedOperationException("it has no socket"));
      }
    };
  }
}
