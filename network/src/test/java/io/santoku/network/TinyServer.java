package io.santoku.network;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.engine.Engine;
import io.santoku.engine.Store;
import io.santoku.engine.effect.Journal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// A [TinyDoor] on loopback. It has one event loop, so a client that blocked it would stop all.
final class TinyServer implements AutoCloseable {
  private static final int PATIENCE_MILLIS = 10_000;
  private static final int SILENCE_MILLIS = 100;

  final Store store;
  final Network network;

  private final Engine engine = new Engine(InstantSource.system());
  private final List<Socket> sockets = new ArrayList<>();
  private final int port;

  TinyServer(@Nullable Journal journal) throws IOException {
    this(journal, new TinyDoor());
  }

  TinyServer(@Nullable Journal journal, Door door) throws IOException {
    store = engine.openStore(10, journal);
    network = new Network(store, Transport.NIO, 1, limits(true, Duration.ZERO));
    var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    port = network.listeners().openTcp(network.entranceTo(door, null), address, 16);
  }

  static ClientLimits limits(boolean protectedMode, Duration idleTimeout) {
    Duration none = Duration.ZERO;
    var output = new OutputLimit(0, 0, none);
    return new ClientLimits(
        100, protectedMode, idleTimeout, Duration.ofMinutes(1), none, 1 << 20, output, output);
  }

  static void await(BooleanSupplier condition) throws InterruptedException {
    for (int waited = 0; !condition.getAsBoolean(); waited++) {
      if (waited == PATIENCE_MILLIS) {
        throw new AssertionError("The awaited condition never held");
      }
      Thread.sleep(1);
    }
  }

  /// Connects a client, which is closed with the server, and sends its first requests.
  Client send(String requests) throws IOException {
    var socket = new Socket(InetAddress.getLoopbackAddress(), port);
    sockets.add(socket);
    return new Client(socket).send(requests);
  }

  @Override
  public void close() throws IOException {
    try (engine) {
      network.close();
    }
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  record Client(Socket socket) {
    Client send(String requests) throws IOException {
      socket.getOutputStream().write(requests.getBytes(US_ASCII));
      return this;
    }

    /// Returns fewer replies if the server closes first.
    String read(int replies) throws IOException {
      socket.setSoTimeout(PATIENCE_MILLIS);
      return new String(socket.getInputStream().readNBytes(replies), US_ASCII);
    }

    boolean hearsNothing() throws IOException {
      socket.setSoTimeout(SILENCE_MILLIS);
      try {
        var _ = socket.getInputStream().read();
        return false;
      } catch (SocketTimeoutException expected) {
        return true;
      }
    }

    /// Disconnects with a reset, which the server cannot take for a half-close.
    void abort() throws IOException {
      socket.setSoLinger(true, 0);
      socket.close();
    }
  }
}
