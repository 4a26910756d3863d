package io.santoku.wire.members;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Info;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangingTest {
  private Nodes nodes;

  @BeforeEach
  void prepare(@TempDir Path home) {
    nodes = new Nodes(home);
  }

  @AfterEach
  void stop() {
    nodes.close();
  }

  @Test
  void membersAreRemovedAddedAgainAndReplaced() {
    int leader = nodes.startThree();
    int first = (leader + 1) % 3;
    int second = (leader + 2) % 3;
    RespClient client = nodes.connect(leader);
    assertThat(nodes.query(first, "RAFT", "REMOVE", nodes.address(leader)).text())
        .endsWith("is the leader: send it FAILOVER first");
    assertThat(client.query("RAFT", "REMOVE", nodes.address(leader)).text()).contains("FAILOVER");
    assertThat(client.query("RAFT", "REMOVE", nodes.address(3)).text()).endsWith("is not a member");
    assertThat(client.query("RAFT", "ADD", "nowhere").text()).endsWith("must be HOST:PORT");

    assertThat(nodes.query(first, "RAFT", "REMOVE", nodes.address(first))).isEqualTo(Resp.OK);
    // It may not know yet that it is out, but the leader does.
    assertThat(nodes.query(first, "RAFT", "REMOVE", nodes.address(second)).text())
        .containsAnyOf("has been removed", "knows of no leader");
    eventually(() ->
        assertThat(nodes.query(first, "GET", "k").text())
            .isEqualTo("MASTERDOWN This node has been removed from its replica set"));
    client.query("SET", "k", "v");
    assertThat(client.query("RAFT", "ADD", nodes.address(first))).isEqualTo(Resp.OK);
    nodes.awaitValue(first, "k", "v");

    nodes.stop(second);
    nodes.start(3);
    assertThat(client.query("RAFT", "REPLACE", nodes.address(second), nodes.address(3)))
        .isEqualTo(Resp.OK);
    nodes.awaitMembers(leader, first, 3);
    nodes.awaitValue(3, "k", "v");
  }

  @Test
  void aNonVoterHoldsWritesButCountsOnlyOnceItIsPromoted() {
    nodes.start(0, nodes.peers(0));
    nodes.start(1, nodes.peers(0), "raft-voter no");
    nodes.awaitMembers(0, 1);
    RespClient client = nodes.connect(0);
    assertThat(nodes.members(false)).containsExactly(nodes.address(1));
    assertThat(client.query("FAILOVER", "TO", "127.0.0.1", nodes.port(1)).text())
        .endsWith("has no vote.");

    nodes.stop(1);
    assertThat(client.query("SET", "k", "alone")).isEqualTo(Resp.OK);
    nodes.start(1);
    nodes.awaitValue(1, "k", "alone");

    assertThat(nodes.query(1, "RAFT", "PROMOTE", nodes.address(1))).isEqualTo(Resp.OK);
    assertThat(nodes.members(true)).hasSize(2);
    assertThat(client.query("SET", "k", "both")).isEqualTo(Resp.OK);
    nodes.awaitValue(1, "k", "both");
  }

  @Test
  void theLeaderHandsOverWhenAskedAndWhenItStops() {
    int old = nodes.startThree();
    int next = (old + 1) % 3;
    RespClient client = nodes.connect(old);
    client.query("SET", "k", "v");
    assertThat(client.query("FAILOVER", "ABORT").text()).isEqualTo("ERR No failover in progress.");
    assertThat(client.query("FAILOVER", "TO", "127.0.0.1", 1).text()).endsWith("not a replica.");
    assertThat(nodes.query(next, "FAILOVER").text()).endsWith("when server is a replica.");

    assertThat(client.query("FAILOVER", "TO", "127.0.0.1", nodes.port(next))).isEqualTo(Resp.OK);

    assertThat(client.readUntilClosed()).isEmpty();
    eventually(() -> assertThat(nodes.leader()).isEqualTo(next));
    assertThat(nodes.query(next, "GET", "k").text()).isEqualTo("v");
    eventually(() ->
        assertThat(Info.of(nodes.connect(old)).fields())
            .containsEntry("role", "slave")
            .containsEntry("master_port", Integer.toString(nodes.port(next)))
            .containsEntry("master_link_status", "up"));
    assertThat(nodes.query(old, "HELLO").toString()).contains("replica");

    nodes.awaitMembers(0, 1, 2);
    long term = Info.of(nodes.connect(next)).number("raft_term");
    nodes.stop(next);
    // Only an election that the old leader started can be over by now.
    assertThat(nodes.status(old, "leader")).isNotEqualTo(nodes.address(next));
    assertThat(Info.of(nodes.connect(nodes.leader())).number("raft_term")).isGreaterThan(term);
  }

  @Test
  void waitCountsOnlyThoseThatHoldTheWrites() {
    int leader = nodes.startThree();
    int follower = (leader + 1) % 3;
    RespClient client = nodes.connect(leader);
    assertThat(client.query("ROLE").get(2).elements()).hasSize(2);
    assertThat(nodes.query(follower, "WAIT", 1, 0).text()).contains("replica instances");
    client.query("CONFIG", "SET", "raft-ack", "leader");
    client.query("SET", "k", "1");
    assertThat(client.query("WAIT", 2, 0).asLong()).isEqualTo(2);

    nodes.stop(follower);
    client.query("SET", "k", "2");
    assertThat(client.query("WAIT", 1, 0).asLong()).isEqualTo(1);
    assertThat(client.query("WAIT", 2, 200).asLong()).isLessThan(2);

    client.send("WAIT", 2, 0);
    nodes.start(follower);
    assertThat(client.read().asLong()).isEqualTo(2);
  }
}
