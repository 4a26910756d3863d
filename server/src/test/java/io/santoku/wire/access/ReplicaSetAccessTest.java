package io.santoku.wire.access;

import static io.santoku.wire.Eventually.eventually;
import static io.santoku.wire.ServerUnderTest.freePort;
import static io.santoku.wire.access.Vault.KEY;
import static io.santoku.wire.access.Vault.SECRET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.cluster.member.Fields;
import io.santoku.cluster.member.Stage;
import io.santoku.cluster.transport.NodeTransport;
import io.santoku.wire.Command;
import io.santoku.wire.RespClient;
import io.santoku.wire.members.Nodes;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// A follower, which has the users from its leader, and the ports that only members have.
class ReplicaSetAccessTest extends AccessContract {
  private static final List<Integer> SENTINEL_PORTS = List.of(freePort(), freePort());

  @AutoClose private static Nodes nodes;
  @AutoClose private static Vault vault;
  private static int follower;

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    nodes = new Nodes(directory);
    for (int node = 0; node < SENTINEL_PORTS.size(); node++) {
      var settings = new ArrayList<>(Vault.settings(directory));
      settings.addAll(List.of(nodes.peers(0, 1), "sentinel-port " + SENTINEL_PORTS.get(node)));
      Stream.of("memcached-port ", "tarantool-port ", "http-port ")
          .forEach(name -> settings.add(name + freePort()));
      nodes.start(node, settings.toArray(String[]::new));
    }
    nodes.awaitMembers(0, 1);
    follower = 1 - nodes.leader();
    vault = new Vault(Ports.of(nodes.server(1 - follower)));
    eventually(() -> assertThat(nodes.query(follower, "PING").text()).startsWith("NOAUTH"));
  }

  @Override
  Walk walk() {
    return new Walk(vault, Ports.of(nodes.server(follower)), Walk.Place.FOLLOWER);
  }

  @Test
  void aStaleReadIsCheckedToo() {
    List<Command> read = List.of(Command.of("READONLY"), Command.of("GET", KEY));
    assertThat(walk().visit(Visitor.ANONYMOUS).redis(read))
        .contains("NOAUTH")
        .doesNotContain(SECRET);
    assertThat(walk().visit(Visitor.RESTRICTED).redis(read))
        .contains("NOPERM")
        .doesNotContain(SECRET);
    eventually(() -> assertThat(walk().visit(Visitor.OWNER).redis(read)).contains(SECRET));
  }

  @Test
  void theSentinelPortTellsAddressesAndHasNoData() {
    Ports sentinel = walk().ports().withRedis(SENTINEL_PORTS.get(follower));
    for (Visitor visitor : Visitor.values()) {
      var visit = new Visit(visitor, sentinel, vault);
      assertThat(visit.redis("SENTINEL", "MASTERS")).contains("127.0.0.1");
      for (String request :
          List.of("GET " + KEY, "DEL " + KEY, "SQL 1", "EVAL 1 0", "MONITOR", "SYNC")) {
        assertThat(visit.redis(List.of(request.split(" ")))).as(request).startsWith("[-");
      }
      try (RespClient listener = visit.connectRedis()) {
        listener.query("PSUBSCRIBE", "*");
        vault.stir();
        assertThat(walk().visit(Visitor.OWNER).redis("GET", KEY)).contains(SECRET);
        assertThat(listener.query("PING").toString()).contains("pong");
      }
    }
    assertThat(
            new Visit(Visitor.ANONYMOUS, sentinel, vault).redis("SENTINEL", "FAILOVER", "mymaster"))
        .containsAnyOf("NOAUTH", "NOPERM");
    assertThat(
            new Visit(Visitor.RESTRICTED, sentinel, vault)
                .redis("SENTINEL", "FAILOVER", "mymaster"))
        .contains("NOPERM");
  }

  @Test
  void theRaftPortAnswersOnlyThoseWithItsSecret() throws IOException {
    PeerId member = PeerId.parsePeer(nodes.address(follower));
    try (var stranger = RespClient.connect(member.getPort())) {
      stranger.send("GET", KEY);
      assertThat(stranger.readUntilClosed()).isEmpty();
    }
    assertThatThrownBy(() -> askForReport(member, Visitor.PASSWORD))
        .hasMessageContaining("raft-secret");
    assertThat(askForReport(member, "shared")).isNotEmpty();
  }

  private static byte[] askForReport(PeerId member, String secret) throws IOException {
    var self = new InetSocketAddress(member.getIp(), freePort());
    try (var caller =
        new NodeTransport(self, new PeerId(member.getIp(), self.getPort()), secret, null)) {
      caller.start();
      return caller
          .ask(member, "member.report", Fields.encode(Stage.EMPTY), Duration.ofSeconds(30))
          .join();
    }
  }
}
