package io.santoku.wire;

import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;

/// A connection whose reads block, but not for ever, so that a server that falls silent fails a
/// test instead of hanging it.
abstract class Transport extends InputStream {
  private final ByteBuffer received = ByteBuffer.allocate(16 * 1024).limit(0);
  Duration timeout = Duration.ofSeconds(30);

  abstract void write(byte[] bytes) throws IOException;

  abstract void shutdownOutput() throws IOException;

  /// Waits for at least a byte. Returns false at the end of the stream.
  abstract boolean receive(ByteBuffer into, Duration limit) throws IOException;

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

  private boolean fill(Duration limit) throws IOException {
    if (received.hasRemaining()) {
      return true;
    }
    try {
      return receive(received.clear(), limit);
    } finally {
      received.flip();
    }
  }
}
