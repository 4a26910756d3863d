package io.santoku.wire;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;

/// A TCP or Unix socket, on which writes time out too. The JDK has timeouts for TCP reads only.
final class PlainTransport extends Transport {
  private final SocketChannel channel;

  PlainTransport(SocketAddress address) throws IOException {
    channel = SocketChannel.open(address);
    channel.configureBlocking(false);
    if (address instanceof InetSocketAddress) {
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    }
  }

  @Override
  void write(byte[] bytes) throws IOException {
    // In slices, because the JDK copies all that is offered before each attempt to write.
    for (int sent = 0; sent < bytes.length; ) {
      int written =
          channel.write(ByteBuffer.wrap(bytes, sent, Math.min(bytes.length - sent, 1 << 18)));
      if (written == 0) {
        await(SelectionKey.OP_WRITE, timeout);
      }
      sent += written;
    }
  }

  @Override
  void shutdownOutput() throws IOException {
    channel.shutdownOutput();
  }

  @Override
  boolean receive(ByteBuffer into, Duration limit) throws IOException {
    int count;
    while ((count = channel.read(into)) == 0) {
      await(SelectionKey.OP_READ, limit);
    }
    return count > 0;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  /// A selector lives for one wait, so that an idle client holds one file descriptor, not three.
  private void await(int operation, Duration limit) throws IOException {
    try (Selector selector = Selector.open()) {
      channel.register(selector, operation);
      if (selector.select(Math.max(1, limit.toMillis())) == 0) {
        throw new SocketTimeoutException("The server did nothing for " + limit);
      }
    }
  }
}
