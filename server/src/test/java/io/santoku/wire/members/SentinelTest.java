package io.santoku.wire.members;

import static io.santoku.wire.Eventually.eventually;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisSentinelClient;

class SentinelTest {
  private static final String HOST = "127.0.0.1";
  private static final String NAME = "shop";

  private final List<Integer> ports = Stream.generate(ServerUnderTest::freePort).limit(3).toList();
  @AutoClose private Nodes nodes;

  @BeforeEach
  void prepare(@TempDir Path home) {
    nodes = new Nodes(home);
  }

  @Test
  void lettuceAndJedisFollowAHandoverAndThenAStoppedLeader() {
    int first = startThree();
    var uri = RedisURI.builder().withSentinelMasterId(NAME).withTimeout(Duration.ofSeconds(5));
    ports.forEach(port -> uri.withSentinel(HOST, port));
    try (var lettuceClient = RedisClient.create(uri.build());
        var lettuce = lettuceClient.connect();
        var jedis =
            RedisSentinelClient.builder()
                .masterName(NAME)
                .sentinels(ports.stream().map(port -> new HostAndPort(HOST, port)).collect(toSet()))
                .build()) {
      Consumer<String> writeWithBoth =
          value -> {
            eventually(() ->
                assertThatCode(
                        () -> {
                          lettuce.sync().set("lettuce", value);
                          jedis.set("jedis", value);
                        })
                    .doesNotThrowAnyException());
            nodes.awaitValue(nodes.leader(), "lettuce", value);
            nodes.awaitValue(nodes.leader(), "jedis", value);
          };
      writeWithBoth.accept("at first");

      assertThat(ask((first + 1) % 3, "SENTINEL", "FAILOVER", NAME)).isEqualTo(Resp.OK);
      eventually(() -> assertThat(nodes.leader()).isNotEqualTo(first));
      writeWithBoth.accept("after the handover");

      nodes.stop(nodes.leader());
      writeWithBoth.accept("after the stop");
    }
  }

  @Test
  void aSubscriberOfTheLeaderStaysThroughItsFallAndHearsOfIt() {
    int leader = startThree();
    String master = NAME + " " + HOST + " " + nodes.port(leader);
    int follower = (leader + 1) % 3;
    int followerPort = nodes.port(follower);
    assertThat(ask(leader, "SENTINEL", "REPLICAS", NAME).elements())
        .map(replica -> replica.field("port").text() + " " + replica.field("flags").text())
        .containsExactlyInAnyOrder(
            followerPort + " slave", nodes.port((leader + 2) % 3) + " slave");
    assertThat(ask(leader, "SENTINEL", "SENTINELS", NAME).elements())
        .map(other -> other.field("runid").text())
        .hasSize(2)
        .contains(ask(follower, "SENTINEL", "MYID").text());
    assertThat(ask(leader, "SENTINEL", "CKQUORUM", NAME).text()).startsWith("OK 3 usable");

    try (var subscriber = RespClient.connect(ports.get(leader))) {
      subscriber.query("PSUBSCRIBE", "?sdown");
      nodes.stop(follower);
      nodes.stop((leader + 2) % 3);
      awaitMessage(subscriber, "+sdown", "master " + master);
      eventually(() ->
          assertThat(ask(leader, "SENTINEL", "CKQUORUM", NAME).text()).startsWith("NOQUORUM 1"));
      assertThat(ask(leader, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", NAME).isNull()).isTrue();
      assertThat(ask(leader, "SENTINEL", "MASTER", NAME).field("flags").text())
          .isEqualTo("s_down,master");

      start(follower, nodes.peers(0, 1, 2));
      awaitMessage(subscriber, "-sdown", "sentinel ");
    }
  }

  @Test
  void withoutAPasswordOnlyAddressesAreTold() {
    start(0, nodes.peers(0));
    nodes.leader();
    nodes.query(0, "ACL", "SETUSER", "reader", "on", ">word", "+@read");
    nodes.query(0, "CONFIG", "SET", "requirepass", "secret");

    try (var client = RespClient.connect(ports.getFirst())) {
      awaitMaster(0, 0);
      assertThat(client.query("SENTINEL", "FAILOVER", NAME).text()).startsWith("NOAUTH");
      assertThat(client.query("AUTH", "guess").text()).startsWith("WRONGPASS");
      assertThat(client.query("AUTH", "reader", "word")).isEqualTo(Resp.OK);
      assertThat(client.query("SENTINEL", "FAILOVER", NAME).text()).startsWith("NOPERM");
      assertThat(
              client
                  .query("HELLO", 3, "AUTH", "default", "secret", "SETNAME", "me")
                  .field("mode")
                  .text())
          .isEqualTo("sentinel");
      assertThat(client.query("SENTINEL", "FAILOVER", NAME).text()).startsWith("NOGOODSLAVE");

      assertThat(client.query("CLIENT", "GETNAME").text()).isEqualTo("me");
      assertThat(client.query("SENTINEL", "MASTERS").get(0).type()).isEqualTo('%');
      assertThat(client.query("ROLE").get(1).texts()).containsExactly(NAME);
      assertThat(client.query("INFO").text()).contains("name=shop,status=ok,address=" + HOST);
      assertThat(client.query("SENTINEL", "GET-MASTER-ADDR-BY-NAME", "other").isNull()).isTrue();
      assertThat(client.query("SENTINEL", "MASTER", "other").text()).contains("No such master");
      assertThat(client.query("SENTINEL", "MASTER").text()).contains("wrong number of arguments");
      assertThat(client.query("GET", "key").text()).startsWith("ERR unknown command 'GET'");
      client.sendRaw("PING\r\n*1\r\n$x\r\n");
      assertThat(client.readUntilClosed()).startsWith("+PONG\r\n-ERR Protocol error");
    }
  }

  @Test
  void aSingleServerRefusesThePort() {
    assertThatThrownBy(() -> nodes.startSingle(0, "sentinel-port " + ports.getFirst()))
        .hasMessageContaining("sentinel-port needs raft-port");
  }

  private int startThree() {
    for (int node = 0; node < 3; node++) {
      start(node, nodes.peers(0, 1, 2));
    }
    nodes.awaitMembers(0, 1, 2);
    int leader = nodes.leader();
    for (int node = 0; node < 3; node++) {
      awaitMaster(node, leader);
    }
    eventually(() ->
        assertThat(ask(leader, "SENTINEL", "MASTER", NAME).field("num-slaves").text())
            .isEqualTo("2"));
    return leader;
  }

  private void start(int node, String peers) {
    nodes.start(node, peers, "sentinel-port " + ports.get(node), "sentinel-master-name " + NAME);
  }

  private void awaitMaster(int asked, int leader) {
    eventually(() ->
        assertThat(ask(asked, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", NAME).texts())
            .containsExactly(HOST, "" + nodes.port(leader)));
  }

  private Resp ask(int node, Object... command) {
    try (var client = RespClient.connect(ports.get(node))) {
      return client.query(command);
    }
  }

  private static void awaitMessage(RespClient subscriber, String channel, String start) {
    List<String> push;
    do {
      push = subscriber.read().texts();
    } while (!push.get(2).equals(channel) || !push.get(3).startsWith(start));
  }
}
