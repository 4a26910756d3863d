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
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.rubyeye.xmemcached.GetsResponse;
import net.rubyeye.xmemcached.MemcachedClient;
import net.rubyeye.xmemcached.XMemcachedClientBuilder;
import net.rubyeye.xmemcached.auth.AuthInfo;
import net.rubyeye.xmemcached.command.BinaryCommandFactory;
import net.rubyeye.xmemcached.command.TextCommandFactory;
import net.rubyeye.xmemcached.exception.MemcachedException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class XmemcachedTest {
  enum Protocol {
    TEXT,
    BINARY
  }

  private record Profile(String name, String story) implements Serializable {}

  private final ManualClock clock = new ManualClock();
  @AutoClose private final ServerUnderTest server = ServerUnderTest.startWithMemcached(clock);
  private final RespClient redis = server.connect();
  private final InetSocketAddress address =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), server.memcachedPort());
  private final List<MemcachedClient> clients = new ArrayList<>();

  @AfterEach
  void disconnect() throws IOException {
    for (MemcachedClient client : clients) {
      client.shutdown();
    }
  }

  @ParameterizedTest
  @EnumSource
  void objectsComeBackAsTheTypesThatTheirFlagsName(Protocol protocol) throws Exception {
    MemcachedClient client = connect(builder(protocol));
    // Only compression brings it under the limit on an item.
    var large = new Profile("bob", "and then ".repeat(200_000));
    Map<String, Object> objects =
        Map.of("int", 7, "double", 0.5, "small", new Profile("ann", ""), "large", large);

    for (var object : objects.entrySet()) {
      assertThat(client.set(object.getKey(), 0, object.getValue())).isTrue();
    }

    assertThat(client.<Object>get(objects.keySet())).isEqualTo(objects);
  }

  @ParameterizedTest
  @EnumSource
  void aMultiGetFindsWhatWasWrittenWithoutReplies(Protocol protocol) throws Exception {
    MemcachedClient client = connect(builder(protocol));
    List<String> keys = IntStream.range(0, 2000).mapToObj(i -> "page:" + i).toList();
    var kept = new HashMap<String, String>();

    for (String key : keys) {
      client.setWithNoReply(key, 0, key);
      if (key.endsWith("0")) {
        client.deleteWithNoReply(key);
      } else {
        client.appendWithNoReply(key, "!");
        kept.put(key, key + "!");
      }
    }

    assertThat(client.<String>get(keys)).isEqualTo(kept);
  }

  /// The threads share a client, which merges their requests.
  @ParameterizedTest
  @EnumSource
  void racingSwapsAndIncrementsLoseNothing(Protocol protocol) throws Exception {
    XMemcachedClientBuilder builder = builder(protocol);
    builder.setConnectionPoolSize(2);
    MemcachedClient client = connect(builder);
    client.set("swapped", 0, 0L);
    client.set("counted", 0, "0");
    Supplier<List<Long>> racer =
        () -> Stream.generate(() -> swapAndCount(client)).limit(100).toList();

    List<List<Long>> tickets = Concurrently.run(Collections.nCopies(4, racer));

    assertThat(tickets.stream().flatMap(List::stream).sorted())
        .containsExactlyElementsOf(LongStream.rangeClosed(1, 400).boxed().toList());
    assertThat(client.<Long>get("swapped")).isEqualTo(400);
  }

  @ParameterizedTest
  @EnumSource
  void aCounterStartsAtItsInitialValueAndLivesAsLongAsItIsTouched(Protocol protocol)
      throws Exception {
    MemcachedClient client = connect(builder(protocol));

    assertThat(client.incr("n", 5, 10, 30_000, 10)).isEqualTo(10);
    assertThat(client.touch("n", 100)).isTrue();
    clock.advance(Duration.ofSeconds(50));
    assertThat(client.decr("n", 3)).isEqualTo(7);
    assertThat(redis.query("GET", "n").text()).isEqualTo("7");
    clock.advance(Duration.ofSeconds(51));
    assertThat(client.touch("n", 100)).isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void itReadsStatisticsAndFlushes(Protocol protocol) throws Exception {
    MemcachedClient client = connect(builder(protocol));
    client.set("k", 0, "v");

    assertThat(client.getStats().get(address)).containsEntry("curr_items", "1");
    client.flushAll();
    assertThat(client.<String>get("k")).isNull();
  }

  @Test
  void itLogsInWithSaslPlain() throws Exception {
    redis.call("CONFIG", "SET", "requirepass", "secret");
    XMemcachedClientBuilder builder = builder(Protocol.BINARY);
    builder.addAuthInfo(address, AuthInfo.plain("default", "secret"));

    MemcachedClient client = connect(builder);

    assertThat(client.set("k", 0, "v")).isTrue();
    assertThat(client.<String>getAndTouch("k", 100)).isEqualTo("v");
  }

  private static long swapAndCount(MemcachedClient client) {
    try {
      GetsResponse<Long> read;
      do {
        read = client.gets("swapped");
      } while (!client.cas("swapped", 0, read.getValue() + 1, read.getCas()));
      return client.incr("counted", 1);
    } catch (TimeoutException | InterruptedException | MemcachedException e) {
      throw new IllegalStateException(e);
    }
  }

  private XMemcachedClientBuilder builder(Protocol protocol) {
    var builder = new XMemcachedClientBuilder(List.of(address));
    builder.setCommandFactory(
        protocol == Protocol.BINARY ? new BinaryCommandFactory() : new TextCommandFactory());
    builder.setOpTimeout(30_000);
    return builder;
  }

  private MemcachedClient connect(XMemcachedClientBuilder builder) throws IOException {
    MemcachedClient client = builder.build();
    clients.add(client);
    return client;
  }
}
