package io.santoku.bench;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.support.ConnectionPoolSupport;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;

/// The two ways in which an application's threads use Lettuce. [LettuceRounds] runs them.
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class LettuceGets {
  private static final long TWELVE_ZEROS = 1_000_000_000_000L;

  @Param("")
  String uri;

  @Param("0")
  int keys;

  private RedisClient client;
  private StatefulRedisConnection<String, String> connection;
  private GenericObjectPool<StatefulRedisConnection<String, String>> pool;

  @Setup
  public void connect(BenchmarkParams run) {
    client = RedisClient.create(uri);
    // A Unix socket has no keep-alive, and Netty would warn of that for each connection.
    SocketOptions plain = SocketOptions.builder().keepAlive(false).build();
    client.setOptions(ClientOptions.builder().socketOptions(plain).build());
    connection = client.connect();
    var onePerThread = new GenericObjectPoolConfig<StatefulRedisConnection<String, String>>();
    onePerThread.setMaxTotal(run.getThreads());
    onePerThread.setMaxIdle(run.getThreads());
    pool = ConnectionPoolSupport.createGenericObjectPool(client::connect, onePerThread, false);
  }

  @TearDown
  public void disconnect() {
    pool.close();
    connection.close();
    client.shutdown(Duration.ZERO, Duration.ofSeconds(5));
  }

  @Benchmark
  public String shared() {
    return getFrom(connection);
  }

  @Benchmark
  public String pooled() throws Exception {
    StatefulRedisConnection<String, String> borrowed = pool.borrowObject();
    try {
      return getFrom(borrowed);
    } finally {
      pool.returnObject(borrowed);
    }
  }

  private String getFrom(StatefulRedisConnection<String, String> chosen) {
    long number = TWELVE_ZEROS + ThreadLocalRandom.current().nextInt(keys);
    String key = "key:" + Long.toString(number).substring(1);
    String value = chosen.sync().get(key);
    if (value == null) {
      throw new IllegalStateException(key + " is missing");
    }
    return value;
  }
}
