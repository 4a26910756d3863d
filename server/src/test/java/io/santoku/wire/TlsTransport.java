package io.santoku.wire;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import javax.net.ssl.SSLSocket;

/// A TLS connection. Its writes have no timeout.
final class TlsTransport extends Transport {
  private final SSLSocket socket;

  TlsTransport(SSLSocket socket) {
    this.socket = socket;
  }

  @Override
  void write(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  @Override
  void shutdownOutput() throws IOException {
    socket.shutdownOutput();
  }

  @Override
  boolean receive(ByteBuffer into, Duration limit) throws IOException {
    socket.setSoTimeout((int) Math.max(1, limit.toMillis()));
    int count = socket.getInputStream().read(into.array(), into.arrayOffset(), into.limit());
    into.position(Math.max(count, 0));
    return count >= 0;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
