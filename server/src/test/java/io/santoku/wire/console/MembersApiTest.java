package io.santoku.wire.console;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.cluster.LocalCluster;
import io.santoku.wire.members.Nodes;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class MembersApiTest {
  private static final Object[] MAKE_WATCHER =
      "ACL SETUSER watcher on >secret +info +raft|status +cluster|status +cluster|placement +cluster|lag"
          .split(" ", -1);

  @TempDir Path directory;
  private final List<ApiClient> apis =
      Stream.generate(() -> new ApiClient(ServerUnderTest.freePort())).limit(3).toList();

  @Test
  void aSingleServerShowsWhomItFollowsAndCannotBeSteered() {
    try (var primary = ServerUnderTest.start();
        var console = ConsoleUnderTest.start()) {
      ApiClient api = console.api();
      console.redis().query("REPLICAOF", "127.0.0.1", primary.port());
      eventually(() -> assertThat(map(api).at("/primary/link").asString()).isEqualTo("up"));
      assertThat(api.post("/api/set/failover", "node", "a:1").error())
          .contains("not in a replica set");
      assertThat(api.post("/api/cluster/drain", "node", "a:1").error())
          .contains("cluster support disabled");
    }
  }

  @Test
  void aSetIsSteeredThroughAnyMemberByThoseWhoMay() {
    try (var nodes = new Nodes(directory)) {
      IntStream.range(0, 3)
          .forEach(node -> nodes.start(node, nodes.peers(0, 1, 2), httpPort(node)));
      nodes.awaitMembers(0, 1, 2);
      int first = nodes.leader();
      int next = (first + 1) % 3;
      ApiClient follower = apis.get(next);
      nodes.query(first, MAKE_WATCHER);
      ApiClient watcher = follower.as("watcher", "secret");
      eventually(
          () -> assertThat(map(watcher).path("leader").asString()).isEqualTo(nodes.address(first)));
      for (String change : List.of("failover", "remove", "promote")) {
        assertThat(watcher.post("/api/set/" + change, "node", nodes.address(next)).error())
            .startsWith("403 NOPERM");
      }
      assertThat(follower.post("/api/set/failover", "node", nodes.address(first)).error())
          .isEqualTo(
              "409 ERR Cannot change the set: %s is the leader already", nodes.address(first));
      assertThat(follower.post("/api/set/failover", "node", nodes.address(3)).error())
          .endsWith("is not a voter that runs");
      assertThat(follower.post("/api/set/remove", "node", "a\r\n\0:1").error())
          .endsWith("must be HOST:PORT");

      // The leader closes the connection on which its own console waits.
      apis.get(first).post("/api/set/failover", "node", nodes.address(next)).ok();
      assertThat(nodes.leader()).isEqualTo(next);

      apis.get(first).post("/api/set/remove", "node", nodes.address(first)).ok();
      assertThat(
              apis.get(first)
                  .post("/api/set/add", "node", nodes.address(first), "isVoter", true)
                  .status())
          .isEqualTo(409);
      assertThat(nodes.members(true)).hasSize(2);
    }
  }

  @Test
  void aClustersPinsOutlastBalancingAndItsLagIsMeasured() {
    try (var cluster = LocalCluster.start(directory, 3, 3, node -> List.of(httpPort(node)))) {
      ApiClient api = apis.getFirst();
      String chosen = cluster.address(1);
      api.post("/api/cluster/failover", "shard", 0, "node", chosen).ok();
      api.post("/api/cluster/failover", "shard", 1, "node", chosen).ok();
      assertThat(cluster.steer("pin", "2", chosen, "--wait")).startsWith("0 ");
      assertThat(IntStream.range(0, 3).map(cluster::leaderOf)).containsOnly(1);
      api.post("/api/cluster/unpin", "shard", 1).ok();
      assertThat(cluster.steer("unpin", "2", "--wait")).startsWith("0 ");
      assertThat(IntStream.range(0, 3).map(cluster::leaderOf)).startsWith(1).containsOnly(0, 1, 2);

      assertThat(api.post("/api/cluster/failover", "shard", 3, "node", chosen).error())
          .endsWith("from 0 to 2");
      assertThat(api.post("/api/cluster/unpin", "shard", -1).error()).endsWith("from 0 to 2");
      assertThat(api.post("/api/cluster/failover", "shard", 0, "node", "a\r\n\0").error())
          .contains("has no node");
      assertThat(api.post("/api/cluster/copies", "copies", -1).error())
          .endsWith("from 1 to 9 copies");

      eventually(() -> assertThat(cluster.query(0, MAKE_WATCHER).isError()).isFalse());
      ApiClient watcher = api.as("watcher", "secret");
      eventually(() -> assertThat(lagsOfFirstShard(watcher)).containsExactly("0", "0"));
      assertThat(watcher.post("/api/cluster/failover", "shard", 0, "node", chosen).error())
          .startsWith("403 NOPERM");

      // A script that holds a key keeps its node from applying writes to that.
      String key = cluster.keyIn(0);
      RespClient reader = cluster.connect(2);
      reader.query("CONFIG", "SET", "busy-reply-threshold", 1);
      reader.query("READONLY");
      reader.send("EVAL_RO", "while true do end", 1, key);
      eventually(() -> {
        cluster.query(1, "INCR", key);
        assertThat(lagsOfFirstShard(api)).anyMatch(lag -> lag.matches("[0-9]{2,}"));
      });
      assertThat(cluster.query(2, "SCRIPT", "KILL")).isEqualTo(Resp.OK);

      cluster.stop(1);
      eventually(
          () -> assertThat(lagsOfFirstShard(watcher)).containsExactlyInAnyOrder("0", "null"));
      cluster.start(1);
      eventually(() -> assertThat(cluster.leaderOf(0)).isEqualTo(1));
    }
  }

  private String httpPort(int node) {
    return "http-port " + apis.get(node).port();
  }

  private static JsonNode map(ApiClient api) {
    return api.get("/api/members").ok();
  }

  private static List<String> lagsOfFirstShard(ApiClient api) {
    return map(api)
        .at("/shards/0/followers")
        .valueStream()
        .map(each -> each.path("lagEntries").toString())
        .toList();
  }
}
