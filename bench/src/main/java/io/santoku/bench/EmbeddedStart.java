package io.santoku.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.Santoku;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;

/// How long an embedded server takes from `start()` to its first reply. Run it in a JVM with no
/// options, as a user's tests are.
public final class EmbeddedStart {
  private static final int LATER_STARTS = 30;

  private EmbeddedStart() {}

  /// The argument is `redis`, or `all` for the ports and loops that `@SantokuTest` has.
  public static void main(String[] arguments) throws IOException {
    Santoku.Builder builder = Santoku.builder();
    if (arguments[0].equals("all")) {
      builder.memcachedPort(0).tarantoolPort(0).set("event-loops", "2");
    }
    double firstMillis = millisToFirstReply(builder);
    var later = new Samples();
    for (int i = 0; i < LATER_STARTS; i++) {
      later.add(millisToFirstReply(builder));
    }
    System.out.printf(
        "%-5s ports: first %.0f ms; the next %d: median %.1f ms, worst %.1f ms%n",
        arguments[0], firstMillis, LATER_STARTS, later.median(), later.max());
  }

  private static double millisToFirstReply(Santoku.Builder builder) throws IOException {
    long startNanos = System.nanoTime();
    try (Santoku server = builder.start();
        var client = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      client.getOutputStream().write("PING\r\n".getBytes(US_ASCII));
      if (client.getInputStream().read() != '+') {
        throw new IOException("PING has failed");
      }
      return (System.nanoTime() - startNanos) / 1e6;
    }
  }
}
