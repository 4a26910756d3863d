package io.santoku.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.server.EmbeddedSetup;
import io.santoku.server.Rewinder;
import io.santoku.server.Server;
import io.santoku.server.config.MemcachedSettings;
import io.santoku.server.config.TarantoolSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.InstantSource;

/// How long an embedded server takes from `start()` to its first reply. Run it in a JVM with no
/// options, as a user's tests are.
public final class EmbeddedStart {
  private static final int LATER_STARTS = 30;

  private EmbeddedStart() {}

  /// The argument is `redis`; `all`, for the ports and loops that `@SantokuTest` has; or `junit`,
  /// which also copies the data and puts it back, as that does before the first test.
  public static void main(String[] arguments) throws IOException {
    String mode = arguments[0];
    var setup = new EmbeddedSetup();
    if (!mode.equals("redis")) {
      setup.listenOn(MemcachedSettings.MEMCACHED_PORT, 0);
      setup.listenOn(TarantoolSettings.TARANTOOL_PORT, 0);
      setup.set("event-loops", "2");
    }
    boolean rewinds = mode.equals("junit");
    double firstMillis = millisToFirstReply(setup, rewinds);
    var later = new Samples();
    for (int i = 0; i < LATER_STARTS; i++) {
      later.add(millisToFirstReply(setup, rewinds));
    }
    var figures = new Figures("embedded start", mode);
    figures.print("first_ms", firstMillis);
    figures.print("median_ms", later.median());
    figures.print("slowest_ms", later.max());
  }

  private static double millisToFirstReply(EmbeddedSetup setup, boolean rewinds)
      throws IOException {
    long startNanos = System.nanoTime();
    try (Server server = setup.start(InstantSource.system());
        var client = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      if (rewinds) {
        new Rewinder(server).restoreData();
      }
      client.getOutputStream().write("PING\r\n".getBytes(US_ASCII));
      if (client.getInputStream().read() != '+') {
        throw new IOException("PING has failed");
      }
      return (System.nanoTime() - startNanos) / 1e6;
    }
  }
}
