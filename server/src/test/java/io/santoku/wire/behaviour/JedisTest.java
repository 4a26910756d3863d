package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import io.santoku.wire.ServerUnderTest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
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
import redis.clients.jedis.JedisPubSub;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.StreamEntryID;
import redis.clients.jedis.exceptions.JedisNoScriptException;
import redis.clients.jedis.params.SetParams;
import redis.clients.jedis.params.XAutoClaimParams;
import redis.clients.jedis.params.XReadGroupParams;
import redis.clients.jedis.resps.LibraryInfo;
import redis.clients.jedis.resps.StreamEntry;
import redis.clients.jedis.resps.StreamGroupInfo;

@ParameterizedClass
@EnumSource(RedisProtocol.class)
class JedisTest {
  @Parameter RedisProtocol protocol;
  @AutoClose private final ServerUnderTest server = ServerUnderTest.start("requirepass secret");

  @AutoClose("shutdownNow")
  private final ExecutorService threads = Executors.newFixedThreadPool(16);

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

  @Test
  void aScriptIsCalledByItsDigestUntilTheCacheIsFlushed() {
    String digest = pool.scriptLoad("return {redis.call('incrby', KEYS[1], ARGV[1]), ARGV[2]}");
    assertThat(pool.evalsha(digest, List.of("n"), List.of("5", "三徳"))).isEqualTo(List.of(5L, "三徳"));

    pool.scriptFlush();
    assertThatThrownBy(() -> pool.evalsha(digest)).isInstanceOf(JedisNoScriptException.class);
  }

  @Test
  void aLibraryIsCalledListedAndRestored() {
    String code =
        """
        #!lua name=shop
        redis.register_function('sell', function(keys) return redis.call('decr', keys[1]) end)
        """;
    pool.set("stock", "10");
    assertThat(pool.functionLoad(code)).isEqualTo("shop");
    assertThat(pool.fcall("sell", List.of("stock"), List.of())).isEqualTo(9L);
    assertThat(pool.functionListWithCode())
        .extracting(LibraryInfo::getLibraryName, LibraryInfo::getLibraryCode)
        .containsExactly(tuple("shop", code));
    assertThat(pool.functionStats().getEngines().get("LUA")).containsEntry("functions_count", 1L);

    byte[] dump = pool.functionDump();
    pool.functionDelete("shop");
    assertThatThrownBy(() -> pool.fcall("sell", List.of("stock"), List.of()))
        .hasMessage("ERR Function not found");
    pool.functionRestore(dump);
    assertThat(pool.fcall("sell", List.of("stock"), List.of())).isEqualTo(8L);
  }

  @Test
  void aGroupDeliversAnEntryAndAnotherConsumerClaimsIt() throws Exception {
    pool.xgroupCreate("orders", "packers", StreamEntryID.XGROUP_LAST_ENTRY, true);
    var unread = Map.of("orders", StreamEntryID.XREADGROUP_UNDELIVERED_ENTRY);
    var waiting = XReadGroupParams.xReadGroupParams().block(30_000);
    var delivery = threads.submit(() -> pool.xreadGroupAsMap("packers", "ann", waiting, unread));
    eventually(() -> assertThat(jedis.info("clients")).contains("blocked_clients:1"));

    StreamEntryID id = pool.xadd("orders", StreamEntryID.NEW_ENTRY, Map.of("item", "knife"));
    assertThat(delivery.get().get("orders"))
        .extracting(StreamEntry::getID, StreamEntry::getFields)
        .containsExactly(tuple(id, Map.of("item", "knife")));

    pool.xautoclaim("orders", "packers", "bob", 0, new StreamEntryID(), new XAutoClaimParams());
    assertThat(pool.xpending("orders", "packers").getConsumerMessageCount())
        .containsExactly(entry("bob", 1L));
    assertThat(pool.xack("orders", "packers", id)).isEqualTo(1);
    assertThat(pool.xinfoGroups("orders"))
        .extracting(StreamGroupInfo::getConsumers, StreamGroupInfo::getPending)
        .containsExactly(tuple(2L, 0L));
  }

  @Test
  void aSubscriberHearsClientsAndScriptsAndItsConnectionIsReused() throws Exception {
    var heard = new LinkedBlockingQueue<String>();
    var subscriber =
        new JedisPubSub() {
          @Override
          public void onPMessage(String pattern, String channel, String message) {
            heard.add(channel + " " + message);
          }
        };
    var subscription = threads.submit(() -> pool.psubscribe(subscriber, "news.*"));
    eventually(() -> assertThat(subscriber.isSubscribed()).isTrue());

    jedis.publish("news.a", "first");
    jedis.eval("redis.call('publish', 'news.b', 'second')");
    assertThat(List.of(heard.take(), heard.take()))
        .containsExactly("news.a first", "news.b second");

    subscriber.punsubscribe();
    subscription.get();
    assertThat(pool.publish("news.a", "unheard")).isZero();
  }

  @Test
  void moreThreadsThanThePoolHasConnectionsLoseNoUpdate() throws Exception {
    String increment = "return redis.call('set', 'n', (redis.call('get', 'n') or 0) + 1)";
    Callable<Object> byScript = () -> pool.eval(increment);
    Callable<Object> byCommand = () -> pool.incr("n");
    var calls = IntStream.range(0, 1000).mapToObj(i -> i % 2 == 0 ? byScript : byCommand).toList();

    for (var call : threads.invokeAll(calls)) {
      call.get();
    }
    assertThat(pool.get("n")).isEqualTo("1000");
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
