package io.santoku.server;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import io.santoku.engine.disk.LocalDisk;
import io.santoku.server.config.HttpSettings;
import io.santoku.server.config.MemcachedSettings;
import io.santoku.server.config.SettingCatalog;
import io.santoku.server.config.Settings;
import io.santoku.server.log.Logging;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/// Starts a server, uses it briefly, and does both again on the files that it has left.
///
/// The launcher records the classes that this loads in an ahead-of-time cache, so that later starts
/// skip the loading. It keeps no profiles, so nothing here needs to be repeated until it is hot.
public final class TrainingRun {
  private static final int TIMEOUT_MILLIS = 30_000;

  /// Each # becomes a word that is too long for a packed collection.
  private static final String DATA_REQUESTS =
      """
      SET string #
      GET string
      HSET small name ann
      HSET hash field #
      HGET hash field
      SADD set #
      ZADD ranking 1 #
      ZADD ranking 2 #
      RPUSH queue #
      LPOP queue
      PFADD visitors ann
      INCR counter
      EXPIRE counter 100
      EVAL return(redis.call('INCR',KEYS[1])) 1 counter
      """;

  /// Stopping without a snapshot leaves both one and a log for the next start to load.
  private static final String OTHER_REQUESTS =
      """
      HELLO 3
      PING
      ECHO hello
      MULTI
      DEL counter
      EXEC
      SCAN 0
      CONFIG GET save
      CLIENT INFO
      COMMAND DOCS
      INFO
      SHUTDOWN NOSAVE
      """;

  private static final String MEMCACHED_REQUESTS =
      """
      mg item v
      set item 0 0 5\r
      value\r
      mg item v
      get item
      ma count N100 v
      incr count 1
      gets count other
      touch count 100
      delete count
      stats
      quit
      """;

  private TrainingRun() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    var serve = (CommandLine.Serve) CommandLine.parse(arguments, InputStream.nullInputStream());
    Logging.install(serve.settings());
    Path directory = Files.createTempDirectory(Path.of(""), "training");
    try {
      use(serve.settings(), directory);
      use(serve.settings(), directory);
    } finally {
      try (Stream<Path> files = Files.list(directory)) {
        for (Path file : files.toList()) {
          Files.delete(file);
        }
      }
      Files.delete(directory);
    }
  }

  private static void use(Settings settings, Path directory)
      throws IOException, InterruptedException {
    try (Server server =
        Server.start(
            settings,
            InstantSource.system(),
            new LocalDisk(directory),
            Set.of(
                SettingCatalog.PORT, MemcachedSettings.MEMCACHED_PORT, HttpSettings.HTTP_PORT))) {
      new Main(settings).announce(server);
      converse(server.memcachedPort(), MEMCACHED_REQUESTS);
      for (String path : List.of("/health", "/ready", "/metrics", "/")) {
        converse(
            server.httpPort(),
            "GET " + path + " HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n\r\n");
      }
      String data = DATA_REQUESTS.lines().map(TrainingRun::asArray).collect(joining());
      converse(server.port(), data + "SAVE\n" + data + OTHER_REQUESTS);
      server.awaitStop();
    }
  }

  /// The last request must make the server close the connection.
  private static void converse(int port, String requests) throws IOException {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout(TIMEOUT_MILLIS);
      socket.getOutputStream().write(requests.getBytes(US_ASCII));
      socket.getInputStream().transferTo(OutputStream.nullOutputStream());
    }
  }

  private static String asArray(String request) {
    String[] words = request.replace("#", "v".repeat(100)).split(" ", -1);
    return Stream.of(words)
        .map(word -> "$" + word.length() + "\r\n" + word + "\r\n")
        .collect(joining("", "*" + words.length + "\r\n", ""));
  }
}
