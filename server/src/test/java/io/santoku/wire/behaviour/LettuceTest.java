package io.santoku.wire.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanIterator;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.protocol.ProtocolVersion;
import io.santoku.wire.ServerUnderTest;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(ProtocolVersion.class)
class LettuceTest {
  @Parameter ProtocolVersion protocol;
  @AutoClose private final ServerUnderTest server = ServerUnderTest.start("requirepass secret");
  @AutoClose private final RedisClient lettuce = RedisClient.create();
  private RedisCommands<String, String> redis;

  @BeforeEach
  void connect() {
    lettuce.setOptions(ClientOptions.builder().protocolVersion(protocol).build());
    redis = lettuce.connect(address("secret")).sync();
  }

  @Test
  void theHandshakeSetsProtocolNameAndDatabase() {
    assertThat(redis.clientInfo())
        .contains(" name=shop ", " db=3 ", " lib-name=Lettuce ")
        .contains(protocol == ProtocolVersion.RESP3 ? " resp=3 " : " resp=2 ");
  }

  @Test
  void aWrongPasswordFailsToConnect() {
    assertThatThrownBy(() -> lettuce.connect(address("guess")))
        .isInstanceOf(RedisConnectionException.class);
    // Lettuce sometimes loses the server's error when it comes quickly, so ask the server.
    assertThat(redis.info("stats")).contains("acl_access_denied_auth:1");
  }

  @Test
  void repliesOfEachTypeAreUnderstood() {
    assertThat(redis.set("k", "三徳", SetArgs.Builder.nx().ex(100))).isEqualTo("OK");
    assertThat(redis.get("k")).isEqualTo("三徳");
    assertThat(redis.get("missing")).isNull();
    assertThat(redis.ttl("k")).isBetween(1L, 100L);
    assertThat(redis.incrbyfloat("f", 1.5)).isEqualTo(1.5);
    assertThat(redis.configGet("databases")).containsExactly(entry("databases", "16"));
  }

  @Test
  void aPipelineIsAnsweredInOrder() {
    var connection = lettuce.connect(address("secret"));
    connection.setAutoFlushCommands(false);
    var counts = Stream.generate(() -> connection.async().incr("n")).limit(1000).toList();
    connection.flushCommands();

    assertThat(counts).map(count -> count.toCompletableFuture().join()).isSorted().endsWith(1000L);
  }

  @Test
  void aTransactionRunsUnlessAWatchedKeyChanged() {
    redis.watch("n");
    lettuce.connect(address("secret")).sync().set("n", "10");
    redis.multi();
    redis.incr("n");
    assertThat(redis.exec().wasDiscarded()).isTrue();

    redis.watch("n");
    redis.multi();
    redis.incr("n");
    assertThat(redis.exec()).containsExactly(11L);
  }

  @Test
  void theScanIteratorFindsEveryMatch() {
    Map<String, String> users =
        IntStream.range(0, 500).boxed().collect(Collectors.toMap(id -> "user:" + id, _ -> "v"));
    redis.mset(users);
    redis.set("other", "v");

    assertThat(ScanIterator.scan(redis, ScanArgs.Builder.matches("user:*")).stream())
        .hasSameElementsAs(users.keySet());
  }

  private RedisURI address(String password) {
    return RedisURI.Builder.redis("127.0.0.1", server.port())
        .withPassword(password.toCharArray())
        .withClientName("shop")
        .withDatabase(3)
        .build();
  }
}
