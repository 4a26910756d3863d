package io.santoku.wire.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.options.AriaRole;
import io.santoku.server.Main;
import io.santoku.wire.JavaProcess;
import io.santoku.wire.MemcachedSocket;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.tarantool.IprotoSocket;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/// Photographs the overview of a cache that warms up and fills, for `docs/console.png`. It takes
/// over a minute, so its name keeps it out of the usual tests.
@Tag("peers")
class OverviewPortrait {
  private static final Duration WARM_UP = Duration.ofSeconds(8);
  private static final Duration SITTING = Duration.ofSeconds(64);
  private static final Duration LOAD = WARM_UP.plus(SITTING).plusSeconds(10);
  private static final int PAGES = 400_000;

  @RegisterExtension final Chromium chromium = new Chromium();
  private final Random random = new Random(1);

  @Test
  void underAVaryingLoad(@TempDir Path directory) throws IOException {
    int[] ports = IntStream.generate(ServerUnderTest::freePort).limit(4).toArray();
    String settings =
        """
        port %d
        memcached-port %d
        tarantool-port %d
        http-port %d
        appendonly no
        save ""
        maxmemory 128mb
        maxmemory-policy allkeys-s3fifo
        """
            .formatted(ports[0], ports[1], ports[2], ports[3]);
    Files.writeString(directory.resolve("cache.conf"), settings);
    // A process of its own, so that the memory in the picture is the server's.
    try (var server = new JavaProcess(directory, Main.class, "cache.conf")) {
      server.awaitReady();
      Tab tab = chromium.open(ports[3], "slow-log");
      try (var redis = RespClient.connect(ports[0]);
          var memcached = new MemcachedSocket(ports[1]);
          var tarantool = new IprotoSocket(ports[2]);
          var threads = Executors.newCachedThreadPool()) {
        threads.execute(() -> pace(16_000, 41, count -> readThrough(redis, count)));
        threads.execute(() -> pace(7_000, 29, count -> read(memcached, count)));
        threads.execute(() -> pace(2_000, 17, count -> query(tarantool, count)));
        tab.page().waitForTimeout((double) WARM_UP.toMillis());
        tab.link("Overview").click();
        tab.page().waitForTimeout((double) SITTING.toMillis());

        assertThat(tab.role(AriaRole.LIST, "Requests a second").textContent())
            .containsPattern("Redis [1-9].*Memcached [1-9].*Tarantool [1-9]");
        tab.photograph("overview-portrait");
      }
    }
  }

  /// Has what is due sent at each moment, at a rate that swells and ebbs.
  private static void pace(int perSecond, double periodSeconds, IntConsumer send) {
    long startNanos = System.nanoTime();
    for (double last = 0; last < LOAD.toSeconds(); ) {
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
      double now = (System.nanoTime() - startNanos) / 1e9;
      double phase = 2 * Math.PI * now / periodSeconds;
      double swell = 1 + 0.28 * Math.sin(phase) + 0.08 * Math.sin(4.3 * phase);
      send.accept(1 + (int) (Math.min(now - last, 0.25) * perSecond * swell));
      last = now;
    }
  }

  private void read(MemcachedSocket memcached, int count) {
    memcached.converse(Stream.generate(() -> "mg " + page()).limit(count).toArray(String[]::new));
  }

  private static void query(IprotoSocket tarantool, int count) {
    IntStream.range(0, count).forEach(i -> tarantool.execute("SELECT ?", i));
  }

  /// As an application does with its cache, while it also keeps sessions and a ranking.
  private void readThrough(RespClient redis, int reads) {
    List<String> keys = Stream.generate(this::page).limit(reads).toList();
    var found = redis.pipeline(keys.stream().map(key -> List.of("EXISTS", key)).toList());
    var writes = new ArrayList<List<?>>();
    IntStream.range(0, reads)
        .filter(i -> found.get(i).asLong() == 0)
        .forEach(i -> writes.add(List.of("SET", keys.get(i), "x".repeat(random.nextInt(2400)))));
    for (int i = 0; i < reads / 25; i++) {
      writes.add(List.of("SET", "session:" + random.nextLong(), "x", "EX", random.nextInt(2, 8)));
      writes.add(List.of("ZINCRBY", "ranking", 1, random.nextInt(1000)));
    }
    redis.pipeline(writes);
  }

  /// A few are read far more often than the rest.
  private String page() {
    return "page:" + (int) Math.pow(PAGES, random.nextDouble());
  }
}
