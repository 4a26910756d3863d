package io.santoku.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.wire.Identity;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;

/// How the server is set up: small limits, so that every bounded cache fills during the warm-up.
final class Stage {
  /// Those below are for random commands.
  static final int CACHE_DATABASE = 17;

  static final int MEMCACHED_DATABASE = 18;

  /// It is neither evicted from nor flushed.
  static final int LEDGER_DATABASE = 19;

  /// Few keys, which do not get evicted in the middle of a round.
  static final int STEADY_DATABASE = 20;

  static final int DATABASES = 21;

  private final Path directory;
  private final Identity authority = Identity.authority("authority");

  Stage(Path directory) {
    this.directory = directory;
  }

  /// Writes the application and the certificates. Each setting is a name, a space and a value.
  List<String> settings() throws IOException {
    Path application = Files.writeString(directory.resolve("init.lua"), application());
    var settings = new ArrayList<>(authority.serverSettings(directory.toAbsolutePath()));
    settings.addAll(
        List.of(
            "dir " + directory.toAbsolutePath(),
            "app " + application.toAbsolutePath(),
            "bind 127.0.0.1",
            "unixsocket " + socket().toAbsolutePath(),
            "event-loops 3",
            "appendonly yes",
            "save 2 1",
            "databases " + DATABASES,
            "memcached-db " + MEMCACHED_DATABASE,
            "maxmemory 10mb",
            "maxmemory-policy allkeys-s3fifo",
            "db-maxmemory-policy " + LEDGER_DATABASE + " noeviction",
            "db-maxmemory-policy " + STEADY_DATABASE + " noeviction",
            "proto-max-bulk-len 2mb",
            "notify-keyspace-events KEA",
            "tracking-table-max-keys 1000",
            "tls-session-cache-size 20",
            // A busy machine is no failure.
            "busy-reply-threshold 30000",
            "app-time-limit 30000"));
    return settings;
  }

  Doors doors(int redisPort, int tlsPort, int memcachedPort, int tarantoolPort, int httpPort) {
    SSLContext tls = authority.clientContext(authority.issue("client"));
    return new Doors(redisPort, tlsPort, memcachedPort, tarantoolPort, httpPort, socket(), tls);
  }

  private Path socket() {
    return directory.resolve("s");
  }

  private static String application() throws IOException {
    try (InputStream source = Stage.class.getResourceAsStream("application.lua")) {
      return "box.once('random spaces', function()\n%send)\n%s"
          .formatted(SpaceRequests.requests(0).schema(), new String(source.readAllBytes(), UTF_8));
    }
  }
}
