package com.example.visits;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.santoku.junit.SantokuClock;
import io.santoku.junit.SantokuPorts;
import io.santoku.junit.SantokuTest;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.params.SetParams;

@SantokuTest(settings = "maxmemory 10mb")
class JedisTest {
  static Jedis redis;

  @BeforeAll
  static void connect(SantokuPorts ports) {
    redis = new Jedis("localhost", ports.redis());
  }

  @AfterAll
  static void disconnect() {
    redis.close();
  }

  @Test
  void aSessionExpires(SantokuClock clock) {
    redis.set("session", "ann", SetParams.setParams().ex(60));
    clock.advance(Duration.ofSeconds(61));
    assertNull(redis.get("session"));
  }

  @Test
  void aScriptFindsNoKeys() {
    assertEquals(0L, redis.eval("return redis.call('DBSIZE')"));
  }
}
