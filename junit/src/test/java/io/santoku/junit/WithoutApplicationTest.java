package io.santoku.junit;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.RepeatedTest;
import redis.clients.jedis.Jedis;

@SantokuTest(settings = "tarantool-port 0")
class WithoutApplicationTest {
  @RepeatedTest(2)
  void tablesAreDroppedThoughNoPortHasOpenedTheSpaces(SantokuPorts ports) {
    assertThat(ports.tarantool()).isZero();
    try (var redis = new Jedis("localhost", ports.redis())) {
      assertThat(sql(redis, "CREATE TABLE notes (id INT PRIMARY KEY)")).isEqualTo(1L);
      assertThat(sql(redis, "INSERT INTO notes VALUES (1)")).isEqualTo(1L);
    }
  }

  static Object sql(Jedis redis, String statement) {
    return redis.sendCommand(() -> "SQL".getBytes(US_ASCII), statement);
  }
}
