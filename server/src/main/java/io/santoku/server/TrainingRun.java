package io.santoku.server;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;

/// Starts a server, uses it briefly and exits. The launcher records the classes that this loads in
/// an ahead-of-time cache, which more than halves the time to the first reply.
public final class TrainingRun {
  private static final int TIMEOUT_MILLIS = 30_000;
  private static final String REQUESTS =
      """
      *3\r
      $3\r
      SET\r
      $1\r
      k\r
      $1\r
      1\r
      HELLO 3
      PING
      GET k
      INCR k
      EXPIRE k 100
      MULTI
      DEL k
      EXEC
      SCAN 0
      CONFIG GET save
      CLIENT INFO
      COMMAND DOCS
      INFO
      FLUSHALL
      QUIT
      """;

  private TrainingRun() {}

  public static void main(String[] arguments) throws IOException {
    var serve = (CommandLine.Serve) CommandLine.parse(arguments, InputStream.nullInputStream());
    Main main = Main.start(serve.settings(), true);
    main.announce();
    try (Server server = main.server();
        var socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      socket.setSoTimeout(TIMEOUT_MILLIS);
      socket.getOutputStream().write(REQUESTS.getBytes(US_ASCII));
      socket.getInputStream().readAllBytes();
    }
  }
}
