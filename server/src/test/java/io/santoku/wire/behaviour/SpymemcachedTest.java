package io.santoku.wire.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Concurrently;
import io.santoku.wire.ManualClock;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.io.Serializable;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.spy.memcached.CASMutation;
import net.spy.memcached.CASMutator;
import net.spy.memcached.CASResponse;
import net.spy.memcached.ConnectionFactoryBuilder;
import net.spy.memcached.ConnectionFactoryBuilder.Protocol;
import net.spy.memcached.MemcachedClient;
import net.spy.memcached.auth.AuthDescriptor;
import net.spy.memcached.auth.PlainCallbackHandler;
import net.spy.memcached.compat.log.SLF4JLogger;
import net.spy.memcached.transcoders.LongTranscoder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SpymemcachedTest {
  private record Basket(String owner, List<String> goods) implements Serializable {}

  static {
    // Its own logger prints every step of every connection.
    System.setProperty("net.spy.log.LoggerImpl", SLF4JLogger.class.getName());
  }

  private final ManualClock clock = new ManualClock();
  @AutoClose private final ServerUnderTest server = ServerUnderTest.startWithMemcached(clock);
  private final RespClient redis = server.connect();
  private final List<MemcachedClient> clients = new ArrayList<>();

  @AfterEach
  void disconnect() {
    clients.forEach(MemcachedClient::shutdown);
  }

  @ParameterizedTest
  @EnumSource
  void objectsComeBackAsTheTypesThatTheirFlagsName(Protocol protocol) throws Exception {
    MemcachedClient client = connect(protocol);
    var large = new Basket("bob", Collections.nCopies(100_000, "pear").stream().toList());
    Map<String, Object> objects =
        Map.of(
            "text",
            "gr\u00fc\u00df\r\nEND\r\n",
            "long",
            -7L,
            "flag",
            true,
            "small",
            new Basket("ann", List.of("fig")),
            "large",
            large);

    for (var object : objects.entrySet()) {
      assertThat(client.set(object.getKey(), 0, object.getValue()).get()).isTrue();
    }

    assertThat(client.getBulk(objects.keySet())).isEqualTo(objects);
    assertThat(redis.query("GETRANGE", "large", 0, 1).text())
        .as("gzip's magic")
        .isEqualTo("\u001f\u008b");
  }

  @ParameterizedTest
  @EnumSource
  void aMultiGetFindsWhatAPipelineHasStored(Protocol protocol) throws Exception {
    MemcachedClient client = connect(protocol);
    var stored = new HashMap<String, Object>();
    for (int i = 0; i < 3000; i += 2) {
      stored.put("page:" + i, "body " + i);
    }

    stored.forEach((key, value) -> {
      var _ = client.set(key, 0, value);
    });

    assertThat(client.getBulk(IntStream.range(0, 3000).mapToObj(i -> "page:" + i).toList()))
        .isEqualTo(stored);
  }

  @ParameterizedTest
  @EnumSource
  void conditionalWritesSayWhetherTheyHappened(Protocol protocol) throws Exception {
    MemcachedClient client = connect(protocol);

    assertThat(client.replace("k", 0, "x").get()).isFalse();
    assertThat(client.add("k", 0, "b").get()).isTrue();
    assertThat(client.add("k", 0, "x").get()).isFalse();
    long token = client.gets("k").getCas();
    assertThat(client.append("k", "c").get()).isTrue();
    assertThat(client.prepend("k", "a").get()).isTrue();
    assertThat(client.cas("k", token, "x")).isEqualTo(CASResponse.EXISTS);
    assertThat(client.get("k")).isEqualTo("abc");
    assertThat(client.delete("k").get()).isTrue();
    assertThat(client.cas("k", token, "x")).isEqualTo(CASResponse.NOT_FOUND);
  }

  @ParameterizedTest
  @EnumSource
  void racingSwapsAndIncrementsLoseNothing(Protocol protocol) throws Exception {
    var racers = new ArrayList<Supplier<List<Long>>>();
    for (int i = 0; i < 4; i++) {
      MemcachedClient client = connect(protocol);
      racers.add(() -> Stream.generate(() -> swapAndCount(client)).limit(100).toList());
    }

    List<List<Long>> tickets = Concurrently.run(racers);

    assertThat(tickets.stream().flatMap(List::stream).sorted())
        .containsExactlyElementsOf(LongStream.rangeClosed(1, 400).boxed().toList());
    assertThat(clients.getFirst().get("swapped", new LongTranscoder())).isEqualTo(400);
    assertThat(clients.getFirst().decr("counted", 1000)).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void aTouchKeepsAnItemAlive(Protocol protocol) throws Exception {
    MemcachedClient client = connect(protocol);
    client.set("kept", 10, "v").get();
    client.set("left", 10, "v").get();

    assertThat(client.touch("kept", 100).get()).isTrue();
    clock.advance(Duration.ofSeconds(50));

    assertThat(client.touch("left", 100).get()).isFalse();
    assertThat(client.getBulk("kept", "left")).containsOnlyKeys("kept");
  }

  @Test
  void itLogsInWithSaslPlain() throws Exception {
    redis.call("ACL", "SETUSER", "app", "on", ">pw", "~app:*", "+@all");
    redis.call("CONFIG", "SET", "requirepass", "secret");
    var login = new AuthDescriptor(new String[] {"PLAIN"}, new PlainCallbackHandler("app", "pw"));

    MemcachedClient client =
        connect(
            new ConnectionFactoryBuilder().setProtocol(Protocol.BINARY).setAuthDescriptor(login));

    assertThat(client.set("app:k", 0, "v").get()).isTrue();
    assertThat(client.getAndTouch("app:k", 100).getValue()).isEqualTo("v");
    assertThat(redis.query("CLIENT", "LIST").text()).contains("user=app");
  }

  private static long swapAndCount(MemcachedClient client) {
    CASMutation<Long> addOne = old -> old + 1;
    try {
      new CASMutator<>(client, new LongTranscoder()).cas("swapped", 1L, 0, addOne);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
    return client.incr("counted", 1, 1);
  }

  private MemcachedClient connect(Protocol protocol) throws IOException {
    return connect(new ConnectionFactoryBuilder().setProtocol(protocol));
  }

  private MemcachedClient connect(ConnectionFactoryBuilder options) throws IOException {
    var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), server.memcachedPort());
    var client = new MemcachedClient(options.setOpTimeout(30_000).build(), List.of(address));
    clients.add(client);
    return client;
  }
}
