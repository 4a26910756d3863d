package io.santoku.wire;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;

/// A TCP or Unix socket whose reads and writes block, but not for ever, so that a server that falls
/// silent fails a test instead of hanging it. The JDK offers such timeouts for TCP reads only.
final class Transport extends InputStream {
  private final SocketChannel channel;
  private final ByteBuffer received = ByteBuffer.allocate(16 * 1024).limit(0);
  private Duration timeout = Duration.ofSeconds(30);

  Transport(SocketAddress address) throws IOException {
    channel = SocketChannel.open(address);
    channel.configureBlocking(false);
    if (address instanceof InetSocketAddress) {
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    }
  }

  void setTimeout(Duration timeout) {
    this.timeout = timeout;
  }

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

  void shutdownOutput() throws IOException {
    channel.shutdownOutput();
  }

  /// Whether nothing arrives for that long, not even the end of the stream.
  boolean staysSilentFor(Duration duration) throws IOException {
    try {
      fill(duration);
      return false;
    } catch (SocketTimeoutException expected) {
      return true;
    }
  }

  @Override
  public int read() throws IOException {
    return fill(timeout) ? received.get() & 0xff : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (length > 0 && !fill(timeout)) {
      return -1;
    }
    int count = Math.min(length, received.remaining());
    received.get(target, offset, count);
    return count;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  /// Waits for a byte to be buffered. Returns false at the end of the stream.
  private boolean fill(Duration limit) throws IOException {
    while (!received.hasRemaining()) {
      int count;
      try {
        count = channel.read(received.clear());
      } finally {
        received.flip();
      }
      if (count < 0) {
        return false;
      }
      if (count == 0) {
        await(SelectionKey.OP_READ, limit);
      }
    }
    return true;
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
