package io.santoku.junit;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.tarantool.driver.api.TarantoolClient;
import io.tarantool.driver.api.TarantoolClientFactory;
import redis.clients.jedis.Jedis;

final class Clients {
  private static final int PATIENCE_MILLIS = 30_000;

  private Clients() {}

  static Jedis redis(SantokuPorts ports) {
    return new Jedis("localhost", ports.redis(), PATIENCE_MILLIS);
  }

  static Object sql(Jedis redis, String statement) {
    return redis.sendCommand(() -> "SQL".getBytes(US_ASCII), statement);
  }

  /// With the password `secret`.
  static TarantoolClient<?, ?> tarantool(SantokuPorts ports, String user) {
    return TarantoolClientFactory.createClient()
        .withAddress("127.0.0.1", ports.tarantool())
        .withCredentials(user, "secret")
        .withConnectTimeout(PATIENCE_MILLIS)
        .withReadTimeout(PATIENCE_MILLIS)
        .withRequestTimeout(PATIENCE_MILLIS)
        .build();
  }
}
