package io.santoku.redis.dump;

import io.santoku.engine.memory.Memory;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/// A connection to the server that keys migrate to. Any wait on it ends at the timeout, or when the
/// thread is interrupted.
final class Target implements AutoCloseable {
  private static final int MAX_LINE_BYTES = 16 << 10;

  private final long timeoutMillis;
  private final Selector selector = Selector.open();
  private final ByteBuffer input = ByteBuffer.allocate(MAX_LINE_BYTES).flip();
  private final SocketChannel channel;

  Target(long timeoutMillis) throws IOException {
    this.timeoutMillis = timeoutMillis;
    try {
      this.channel = SocketChannel.open();
    } catch (IOException failure) {
      selector.close();
      throw failure;
    }
  }

  void connect(String host, String port) throws IOException {
    channel.configureBlocking(false).register(selector, 0);
    try {
      channel.connect(new InetSocketAddress(host, Integer.parseInt(port)));
    } catch (IllegalArgumentException badAddress) {
      throw new IOException(badAddress);
    }
    while (!channel.finishConnect()) {
      await(SelectionKey.OP_CONNECT);
    }
  }

  void write(long address, int length) throws IOException {
    for (ByteBuffer bytes = Memory.asByteBuffer(address, length); bytes.hasRemaining(); ) {
      if (channel.write(bytes) == 0) {
        await(SelectionKey.OP_WRITE);
      }
    }
  }

  /// Reads a reply of one line. Returns its text if it is an error, and otherwise null.
  @Nullable String readError() throws IOException {
    var line = new StringBuilder();
    for (char next = read(); next != '\n'; next = read()) {
      if (line.append(next).length() > MAX_LINE_BYTES) {
        throw new IOException("the reply is too long");
      }
    }
    String reply = line.toString().stripTrailing();
    if (!reply.startsWith("+") && !reply.startsWith("-")) {
      throw new IOException("the reply is neither a status nor an error");
    }
    return reply.startsWith("-") ? reply.substring(1) : null;
  }

  @Override
  public void close() throws IOException {
    try (selector) {
      channel.close();
    }
  }

  private char read() throws IOException {
    while (!input.hasRemaining()) {
      int count = channel.read(input.clear());
      input.flip();
      if (count < 0) {
        throw new EOFException();
      } else if (count == 0) {
        await(SelectionKey.OP_READ);
      }
    }
    return (char) Byte.toUnsignedInt(input.get());
  }

  private void await(int operation) throws IOException {
    channel.keyFor(selector).interestOps(operation);
    if (selector.select(_ -> {}, timeoutMillis) == 0) {
      throw new SocketTimeoutException();
    }
  }
}
