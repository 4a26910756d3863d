package io.santoku.wire.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.server.Main;
import io.santoku.wire.JavaProcess;
import io.santoku.wire.ManualClock;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.tarantool.IprotoSocket;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/// The figures of a single server, as Prometheus and the overview page get them.
class MetricsTest {
  @Test
  void theRequestsOfEachProtocolAreCounted() {
    int httpPort = ServerUnderTest.freePort();
    try (var server = ServerUnderTest.startWithAllProtocols(List.of("http-port " + httpPort));
        var tarantool = new IprotoSocket(server.tarantoolPort())) {
      var api = new ApiClient(httpPort);
      RespClient redis = server.connect();
      redis.call("SET", "k", "v");
      redis.call("LPUSH", "k", "v");
      redis.call("GET");
      redis.call("GET", "k");
      server.connectMemcached().converse("get k", "get absent");
      tarantool.execute("SELECT 1");

      Metrics metrics = Metrics.scrape(api);

      // The scrape's own INFO is among Redis's, and the "mn" that ends a talk among Memcached's.
      assertThat(metrics.value("requests_total{protocol='redis'}")).isEqualTo(4);
      assertThat(metrics.value("requests_total{protocol='memcached'}")).isEqualTo(3);
      assertThat(metrics.value("requests_total{protocol='tarantool'}")).isOne();
      assertThat(metrics.value("commands_total{command='get'}")).isOne();
      assertThat(metrics.value("commands_rejected_total{command='get'}")).isOne();
      assertThat(metrics.value("commands_failed_total{command='lpush'}")).isOne();
      assertThat(metrics.value("command_duration_seconds_bucket{le='+Inf'}")).isEqualTo(4);
      assertThat(metrics.value("hits_total")).isEqualTo(2);
      assertThat(metrics.value("misses_total")).isOne();
      assertThat(metrics.names()).noneMatch(name -> name.matches("santoku_(raft|cluster)_.*"));

      JsonNode overview = api.get("/api/overview").ok();
      assertThat(overview.at("/counts/redisRequests").asLong()).isEqualTo(5);
      assertThat(overview.at("/counts/memcachedRequests").asLong()).isEqualTo(3);
      assertThat(overview.at("/counts/tarantoolRequests").asLong()).isOne();
      assertThat(overview.at("/latencies/counts").valueStream().mapToLong(JsonNode::asLong).sum())
          .isEqualTo(5);

      redis.call("CONFIG", "RESETSTAT");
      assertThat(Metrics.scrape(api).value("requests_total{protocol='memcached'}")).isZero();
    }
  }

  @Test
  void aDatabaseHasSeriesWhileItHasKeys() {
    var clock = new ManualClock();
    try (var console = ConsoleUnderTest.start(clock, "maxmemory 64mb")) {
      console.redis().call("SELECT", 3);
      console.redis().call("SET", "k", "v".repeat(10_000), "EX", 10);

      Metrics metrics = Metrics.scrape(console.api());
      assertThat(metrics.value("database_keys{database='0'}")).isZero();
      assertThat(metrics.value("database_keys{database='3'}")).isOne();
      assertThat(metrics.value("database_expiring_keys{database='3'}")).isOne();
      assertThat(metrics.value("database_used_bytes{database='3'}")).isGreaterThan(10_000);
      assertThat(metrics.value("memory_limit_bytes")).isEqualTo(64 << 20);

      clock.advance(Duration.ofSeconds(11));
      console.redis().call("GET", "k");

      metrics = Metrics.scrape(console.api());
      assertThat(metrics.value("expired_keys_total")).isOne();
      assertThat(metrics.text()).doesNotContain("database=\"3\"");
    }
  }

  @Test
  void figuresTakeThePermissionOfInfoAndProbesTakeNone() {
    try (var console = ConsoleUnderTest.start()) {
      console.redis().call("ACL", "SETUSER", "prometheus", "on", ">p", "+info");
      console.redis().call("ACL", "SETUSER", "app", "on", ">a", "~*", "+@all", "-info");
      console.redis().call("CONFIG", "SET", "requirepass", "secret");
      ApiClient api = console.api();

      for (String path : List.of("/metrics", "/api/overview")) {
        assertThat(api.get(path).status()).isEqualTo(401);
        assertThat(api.as("app", "a").get(path).error()).startsWith("403 NOPERM");
        assertThat(api.as("prometheus", "p").get(path).status()).isEqualTo(200);
      }
      assertThat(api.get("/health").body()).isEqualTo("alive\n");
      assertThat(api.get("/ready").body()).isEqualTo("ready: single server\n");
    }
  }

  @Test
  void micrometerIsNotLoadedBeforeTheFirstScrape(@TempDir Path directory) throws IOException {
    var api = new ApiClient(ServerUnderTest.freePort());
    String[] ports = {"--port", "" + ServerUnderTest.freePort(), "--http-port", "" + api.port()};
    try (var server = new JavaProcess(directory, List.of("-verbose:class"), Main.class, ports)) {
      server.awaitReady();
      assertThat(api.get("/ready").status()).isEqualTo(200);
      api.get("/api/overview").ok();
      assertThat(server.output()).noneMatch(line -> line.matches(".* io.(microm|prometh).*"));

      Metrics.scrape(api);

      assertThat(server.output()).anyMatch(line -> line.contains(" io.micrometer."));
    }
  }
}
