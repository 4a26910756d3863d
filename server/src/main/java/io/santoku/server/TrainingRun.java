package io.santoku.server;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.engine.disk.LocalDisk;
import io.santoku.server.config.HttpSettings;
import io.santoku.server.config.MemcachedSettings;
import io.santoku.server.config.SettingCatalog;
import io.santoku.server.config.Settings;
import io.santoku.server.log.Logging;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/// Starts a server, uses it briefly, restarts it and exits.
///
/// The launcher records the classes that this loads in an ahead-of-time cache, so that later starts
/// skip the loading.
public final class TrainingRun {
  private static final int RESTARTS = 1;
  private static final int KEYS = 2000;
  private static final int PIPELINE = 200;
  private static final int LONE_REQUESTS = 200;
  private static final int TIMEOUT_MILLIS = 30_000;
  private static final String VALUE = "v".repeat(100);
  private static final int OK_BYTES = "+OK\r\n".length();
  private static final int VALUE_REPLY_BYTES = bulk(VALUE).length();
  private static final int COLLECTION_ROUNDS = 4;
  private static final int ITEMS = 20_000;

  /// Each # becomes a random number.
  private static final List<String> COLLECTION_REQUESTS =
      List.of(
          "HSET hash field:#-of-many #",
          "HGET hash field:#-of-many",
          "HSET small:# name # age #",
          "SADD set member:#",
          "ZADD ranking # member:#-of-many",
          "ZADD ranking # member:#-of-many",
          "RPUSH queue job:#",
          "LPOP queue",
          "PFADD visitors visitor:#",
          "INCR counter:#",
          "EXPIRE counter:# 100",
          "EVAL return(redis.call('INCR',KEYS[1])) 1 counter:#");

  private static final String OTHER_REQUESTS =
      """
      HELLO 3
      PING
      INCR n
      EXPIRE n 100
      MULTI
      DEL n
      EXEC
      SCAN 0
      CONFIG GET save
      CLIENT INFO
      COMMAND DOCS
      INFO
      SHUTDOWN NOSAVE
      """;

  private static final String OTHER_MEMCACHED_REQUESTS =
      """
      ma count N100 v
      incr count 1
      gets count other
      touch count 100
      delete count
      stats
      quit
      """;

  private final Socket socket;
  private final InputStream replies;

  private TrainingRun(Socket socket) throws IOException {
    socket.setSoTimeout(TIMEOUT_MILLIS);
    socket.setTcpNoDelay(true);
    this.replies = new BufferedInputStream(socket.getInputStream());
    this.socket = socket;
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    var serve = (CommandLine.Serve) CommandLine.parse(arguments, InputStream.nullInputStream());
    Logging.install(serve.settings());
    Path directory = Files.createTempDirectory(Path.of(""), "training");
    try {
      for (int run = 0; run <= RESTARTS; run++) {
        use(serve.settings(), directory, run == 0);
      }
    } finally {
      try (Stream<Path> files = Files.list(directory)) {
        for (Path file : files.toList()) {
          Files.delete(file);
        }
      }
      Files.delete(directory);
    }
  }

  private static void use(Settings settings, Path directory, boolean fills)
      throws IOException, InterruptedException {
    try (Server server =
            Server.start(
                settings,
                InstantSource.system(),
                new LocalDisk(directory),
                Set.of(
                    SettingCatalog.PORT,
                    MemcachedSettings.MEMCACHED_PORT,
                    HttpSettings.HTTP_PORT));
        var socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      new Main(settings).announce(server);
      var client = new TrainingRun(socket);
      if (fills) {
        client.setAndGet(KEYS, PIPELINE);
        client.exchange("BGSAVE\r\n", "+Background saving started\r\n".length());
        client.setAndGet(KEYS, PIPELINE);
        client.setAndGet(LONE_REQUESTS, 1);
        client.useCollections();
        useMemcached(server.memcachedPort());
        useHttp(server.httpPort());
      }
      // Stopping without a snapshot leaves both one and a log for the next run to load.
      client.exchange(OTHER_REQUESTS, Integer.MAX_VALUE);
      server.awaitStop();
    }
  }

  private static void useMemcached(int port) throws IOException {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      var client = new TrainingRun(socket);
      client.storeAndFetch(KEYS / 2, PIPELINE);
      client.storeAndFetch(LONE_REQUESTS, 1);
      client.exchange(OTHER_MEMCACHED_REQUESTS, Integer.MAX_VALUE);
    }
  }

  private static void useHttp(int port) throws IOException {
    for (String path : List.of("/health", "/ready", "/metrics", "/")) {
      try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
        String request =
            "GET " + path + " HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n\r\n";
        new TrainingRun(socket).exchange(request, Integer.MAX_VALUE);
      }
    }
  }

  private void storeAndFetch(int keys, int pipeline) throws IOException {
    String block = VALUE.length() + "\r\n" + VALUE + "\r\n";
    for (int first = 0; first < keys; first += pipeline) {
      var sets = new StringBuilder();
      var metaGets = new StringBuilder();
      var gets = new StringBuilder();
      var items = new StringBuilder();
      for (int number = first; number < first + pipeline; number++) {
        String key = "item:" + pipeline + ":" + number;
        sets.append("set ").append(key).append(" 0 0 ").append(block);
        metaGets.append("mg ").append(key).append(" v\r\n");
        gets.append("get ").append(key).append("\r\n");
        items.append("VALUE ").append(key).append(" 0 ").append(block).append("END\r\n");
      }
      // Misses, new items, changed items and hits.
      exchange(metaGets.toString(), pipeline * "EN\r\n".length());
      exchange(sets.toString().repeat(2), 2 * pipeline * "STORED\r\n".length());
      exchange(metaGets.toString(), pipeline * ("VA " + block).length());
      exchange(gets.toString(), items.length());
    }
  }

  private void setAndGet(int keys, int pipeline) throws IOException {
    for (int first = 0; first < keys; first += pipeline) {
      var sets = new StringBuilder();
      var gets = new StringBuilder();
      for (int number = first; number < first + pipeline; number++) {
        String key = bulk("training:" + number);
        sets.append("*3\r\n$3\r\nSET\r\n").append(key).append(bulk(VALUE));
        gets.append("*2\r\n$3\r\nGET\r\n").append(key);
      }
      exchange(sets.toString(), pipeline * OK_BYTES);
      exchange(gets.toString(), pipeline * VALUE_REPLY_BYTES);
    }
  }

  private void useCollections() throws IOException {
    var random = new Random(1);
    for (int round = 0; round < COLLECTION_ROUNDS; round++) {
      var requests = new StringBuilder();
      for (String template : COLLECTION_REQUESTS) {
        for (int i = 0; i < PIPELINE; i++) {
          String[] words = template.split(" ", -1);
          requests.append('*').append(words.length).append("\r\n");
          for (String word : words) {
            requests.append(bulk(word.replace("#", Integer.toString(random.nextInt(ITEMS)))));
          }
        }
      }
      exchange(requests + "*2\r\n" + bulk("ECHO") + bulk("!"), 0);
      skipRepliesUpTo('!');
    }
    exchange("", "\r\n".length());
  }

  private void skipRepliesUpTo(char mark) throws IOException {
    for (int next = 0; next != mark; next = replies.read()) {
      if (next < 0) {
        throw new EOFException();
      }
    }
  }

  private void exchange(String requests, int replyBytes) throws IOException {
    socket.getOutputStream().write(requests.getBytes(US_ASCII));
    replies.readNBytes(replyBytes);
  }

  private static String bulk(String text) {
    return "$" + text.length() + "\r\n" + text + "\r\n";
  }
}
