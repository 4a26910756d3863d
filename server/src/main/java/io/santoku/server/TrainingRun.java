package io.santoku.server;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.engine.disk.LocalDisk;
import io.santoku.server.config.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.stream.Stream;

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
      SAVE
      FLUSHALL
      SET k 1
      QUIT
      """;

  private TrainingRun() {}

  public static void main(String[] arguments) throws IOException {
    var serve = (CommandLine.Serve) CommandLine.parse(arguments, InputStream.nullInputStream());
    Logging.install(serve.settings());
    // The second run recovers what the first has written.
    Path directory = Files.createTempDirectory(Path.of(""), "training");
    for (int run = 0; run < 2; run++) {
      use(serve.settings(), directory);
    }
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(directory);
  }

  private static void use(Settings settings, Path directory) throws IOException {
    try (Server server =
            Server.start(settings, InstantSource.system(), new LocalDisk(directory), true);
        var socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      new Main(settings).announce(server);
      socket.setSoTimeout(TIMEOUT_MILLIS);
      socket.getOutputStream().write(REQUESTS.getBytes(US_ASCII));
      socket.getInputStream().readAllBytes();
    }
  }
}
