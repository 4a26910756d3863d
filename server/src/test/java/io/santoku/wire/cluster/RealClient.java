package io.santoku.wire.cluster;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.ClusterTopologyRefreshOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import java.time.Duration;
import java.util.List;
import java.util.function.BinaryOperator;
import redis.clients.jedis.HostAndPort;

/// Redis Cluster's own clients, each set up as the manual advises.
enum RealClient {
  JEDIS,
  LETTUCE,
  REDIS_CLI;

  private static final String HOST = "127.0.0.1";

  /// One thread's client.
  interface Writer extends AutoCloseable {
    /// Sets each key to its name, and returns only if all are acknowledged.
    void write(List<String> keys);

    @Override
    default void close() {}
  }

  Writer connect(int port) {
    return switch (this) {
      case JEDIS -> {
        var jedis = redis.clients.jedis.RedisClusterClient.create(new HostAndPort(HOST, port));
        yield oneByOne(jedis::set, jedis::close);
      }
      case LETTUCE -> {
        var lettuce = RedisClusterClient.create(RedisURI.create(HOST, port));
        lettuce.setOptions(
            ClusterClientOptions.builder()
                .validateClusterNodeMembership(false)
                .topologyRefreshOptions(
                    ClusterTopologyRefreshOptions.builder()
                        .enablePeriodicRefresh(Duration.ofSeconds(1))
                        .build())
                .build());
        yield oneByOne(lettuce.connect().sync()::set, lettuce::close);
      }
      case REDIS_CLI ->
          keys -> {
            String input =
                keys.stream().map(key -> "SET " + key + " " + key + "\n").collect(joining());
            assertThat(RedisProgram.run(input, "redis-cli", "-c", "-p", port).output().lines())
                .filteredOn(line -> !line.startsWith("-> Redirected"))
                .hasSize(keys.size())
                .containsOnly("OK");
          };
    };
  }

  private static Writer oneByOne(BinaryOperator<String> set, Runnable closer) {
    return new Writer() {
      @Override
      public void write(List<String> keys) {
        keys.forEach(key -> assertThat(set.apply(key, key)).isEqualTo("OK"));
      }

      @Override
      public void close() {
        closer.run();
      }
    };
  }
}
