package io.santoku.wire;

import io.santoku.Santoku;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLContext;

/// An embedded Santoku on a free port. It has four event loops whatever the machine, so that a
/// test's connections are served by different threads.
public final class ServerUnderTest implements AutoCloseable {
  private static final int FIRST_PORT = 20_000;
  private static final int PORTS = 10_000;

  /// Test runs on one machine start at different places.
  private static final AtomicInteger NEXT_PORT =
      new AtomicInteger((int) (ProcessHandle.current().pid() * 499 % PORTS));

  private final Santoku santoku;
  private final List<Runnable> closers = Collections.synchronizedList(new ArrayList<>());

  private ServerUnderTest(Santoku santoku) {
    this.santoku = santoku;
  }

  /// Each setting is a name, a space and a value.
  public static ServerUnderTest start(String... settings) {
    return start(InstantSource.system(), settings);
  }

  public static ServerUnderTest start(InstantSource clock, String... settings) {
    return start(Santoku.builder().clock(clock), List.of(settings));
  }

  /// With a free TLS port too.
  public static ServerUnderTest startWithTls(List<String> settings) {
    return start(Santoku.builder().tlsPort(0), settings);
  }

  /// With a free port for Memcached clients too.
  public static ServerUnderTest startWithMemcached(InstantSource clock, String... settings) {
    return start(Santoku.builder().clock(clock).memcachedPort(0), List.of(settings));
  }

  /// With a free port for Memcached clients that use TLS too.
  public static ServerUnderTest startWithMemcachedTls(List<String> settings) {
    return start(Santoku.builder().memcachedTlsPort(0), settings);
  }

  /// With a free port for the console too.
  public static ServerUnderTest startWithConsole(InstantSource clock, List<String> settings) {
    return start(Santoku.builder().clock(clock).httpPort(0), settings);
  }

  /// With free ports for Memcached and Tarantool clients too.
  public static ServerUnderTest startWithAllProtocols(List<String> settings) {
    return start(Santoku.builder().memcachedPort(0).tarantoolPort(0), settings);
  }

  /// A port that nothing listens on now, for a setting that cannot ask for any. It is below those
  /// of outgoing connections, one of which might take it first.
  public static int freePort() {
    while (true) {
      int port = FIRST_PORT + NEXT_PORT.getAndIncrement() % PORTS;
      try (var _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return port;
      } catch (BindException _) {
        // Try the next.
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static ServerUnderTest start(Santoku.Builder builder, List<String> settings) {
    builder.set("event-loops", "4");
    for (String setting : settings) {
      String[] nameAndValue = setting.split(" ", 2);
      builder.set(nameAndValue[0], nameAndValue[1]);
    }
    return new ServerUnderTest(builder.start());
  }

  public int port() {
    return santoku.port();
  }

  public int tlsPort() {
    return santoku.tlsPort();
  }

  /// The client is closed after the server, unless the test closes it sooner.
  public RespClient connect() {
    return closeLater(RespClient.connect(port()));
  }

  public RespClient connect(Path unixSocket) {
    return closeLater(RespClient.connect(unixSocket));
  }

  public RespClient connect(SSLContext context) {
    return closeLater(RespClient.over(Identity.socket(context, tlsPort())));
  }

  public int memcachedPort() {
    return santoku.memcachedPort();
  }

  public MemcachedSocket connectMemcached() {
    var client = new MemcachedSocket(memcachedPort());
    closers.add(client::close);
    return client;
  }

  public int tarantoolPort() {
    return santoku.tarantoolPort();
  }

  public int httpPort() {
    return santoku.httpPort();
  }

  public int memcachedTlsPort() {
    return santoku.memcachedTlsPort();
  }

  public MemcachedSocket connectMemcached(SSLContext context) {
    var client = new MemcachedSocket(Identity.socket(context, memcachedTlsPort()));
    closers.add(client::close);
    return client;
  }

  /// Stops the server, but leaves its clients open to see that happen.
  public void stop() {
    santoku.close();
  }

  @Override
  public void close() {
    try {
      stop();
    } finally {
      closers.forEach(Runnable::run);
    }
  }

  private RespClient closeLater(RespClient client) {
    closers.add(client::close);
    return client;
  }
}
