package io.santoku.wire.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.santoku.wire.ServerUnderTest;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.params.SetParams;

@ParameterizedClass
@EnumSource(RedisProtocol.class)
class JedisTest {
  @Parameter RedisProtocol protocol;
  @AutoClose private final ServerUnderTest server = ServerUnderTest.start("requirepass secret");
  @AutoClose private Jedis jedis;
  @AutoClose private RedisClient pool;

  @BeforeEach
  void connect() {
    jedis = new Jedis(address(), config("secret"));
    pool = RedisClient.builder().hostAndPort(address()).clientConfig(config("secret")).build();
  }

  @Test
  void theHandshakeSetsProtocolNameAndDatabase() {
    assertThat(jedis.clientInfo())
        .contains(" name=shop ", " db=3 ", " lib-name=jedis", " resp=" + protocol.version());
  }

  @Test
  void aWrongPasswordFailsToConnect() {
    assertThatThrownBy(() -> new Jedis(address(), config("guess")).close())
        .hasMessageContaining("WRONGPASS");
  }

  @Test
  void repliesOfEachTypeAreUnderstood() {
    assertThat(pool.set("k", "三徳", SetParams.setParams().nx().ex(100))).isEqualTo("OK");
    assertThat(pool.mget("k", "missing")).containsExactly("三徳", null);
    assertThat(pool.ttl("k")).isBetween(1L, 100L);
    assertThat(pool.incrByFloat("f", 1.5)).isEqualTo(1.5);
    assertThat(jedis.configGet("databases")).containsExactly(entry("databases", "16"));
  }

  @Test
  void aBigPipelineIsWrittenWholeBeforeAnyReplyIsRead() {
    String value = "x".repeat(2000);
    try (var pipeline = jedis.pipelined()) {
      for (int i = 0; i < 12_000; i++) {
        pipeline.set("k", value);
        pipeline.get("k");
      }
      assertThat(pipeline.syncAndReturnAll()).filteredOn(value::equals).hasSize(12_000);
    }
  }

  @Test
  void aTransactionRunsUnlessAWatchedKeyChanged() {
    jedis.watch("n");
    pool.set("n", "10");
    assertThat(incrementInTransaction()).isNull();

    jedis.watch("n");
    assertThat(incrementInTransaction()).containsExactly(11L);
  }

  @Test
  void theScanIteratorFindsEveryMatch() {
    List<String> users = IntStream.range(0, 500).mapToObj(id -> "user:" + id).toList();
    users.forEach(user -> pool.set(user, "v"));
    pool.set("other", "v");

    assertThat(pool.scanIteration(50, "user:*").collect(new ArrayList<>()))
        .hasSameElementsAs(users);
  }

  private List<Object> incrementInTransaction() {
    try (var transaction = jedis.multi()) {
      transaction.incr("n");
      return transaction.exec();
    }
  }

  private HostAndPort address() {
    return new HostAndPort("127.0.0.1", server.port());
  }

  private JedisClientConfig config(String password) {
    return DefaultJedisClientConfig.builder()
        .protocol(protocol)
        .password(password)
        .clientName("shop")
        .database(3)
        .timeoutMillis(30_000)
        .build();
  }
}
