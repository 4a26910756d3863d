package io.santoku.network;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/// Turns a channel's Netty events into calls on its [Connection].
final class ConnectionHandler extends ChannelInboundHandlerAdapter {
  private final Connection connection;
  private final Round round;
  private boolean isInRound;

  /// A short read that waits to be served with those of other clients.
  private @Nullable ByteBuf deferred;

  ConnectionHandler(Connection connection, Round round) {
    this.connection = connection;
    this.round = round;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    var bytes = (ByteBuf) message;
    if (!isInRound) {
      isInRound = true;
      round.join(this);
    }
    if (deferred == null && bytes.readableBytes() <= Round.MAX_DEFERRED_BYTES) {
      deferred = bytes;
      round.defer(this);
    } else {
      serveDeferred();
      serve(bytes);
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent) {
      serveDeferred();
      connection.inputEnded();
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof IOException) {
      connection.close();
    } else {
      connection.failed(cause);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    serveDeferred();
    connection.worker().remove(connection);
  }

  void expectDeferred() {
    if (deferred != null) {
      connection.expect(addressOf(deferred), deferred.readableBytes());
    }
  }

  void serveDeferred() {
    ByteBuf bytes = deferred;
    if (bytes == null) {
      return;
    }
    deferred = null;
    try {
      serve(bytes);
    } catch (RuntimeException | Error cause) {
      connection.failed(cause);
    }
  }

  void endRound() {
    isInRound = false;
    try {
      connection.flush();
    } catch (RuntimeException | Error cause) {
      connection.failed(cause);
    }
  }

  private void serve(ByteBuf bytes) {
    try {
      connection.received(addressOf(bytes), bytes.readableBytes());
    } finally {
      bytes.release();
    }
  }

  private static long addressOf(ByteBuf bytes) {
    return bytes.memoryAddress() + bytes.readerIndex();
  }
}
