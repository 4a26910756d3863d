package io.santoku.wire.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Route;
import io.santoku.wire.Resp;
import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.cluster.LocalCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

@Tag("peers")
class ClusterMapPageTest {
  private static final int MANY_NODES = 200;
  private static final int MANY_SHARDS = 1024;

  @RegisterExtension final Chromium chromium = new Chromium();

  @Test
  void failsOverAddsDrainsAndRemoves(@TempDir Path directory) {
    int httpPort = ServerUnderTest.freePort();
    try (var cluster =
        LocalCluster.start(
            directory,
            3,
            6,
            node ->
                List.of(
                    "cluster-zone rack-" + (node + 1),
                    "http-port " + (node == 0 ? httpPort : 0)))) {
      cluster.awaitBalance();
      String key = cluster.keyIn(2);
      cluster.queryOwner(key, "SET", key, "kept");
      int successor = cluster.leaderOf(2) == 1 ? 0 : 1;
      Tab tab = chromium.open(httpPort, "cluster");

      tab.card(cluster.address(successor)).getByLabel("Shard 2, follower").click();
      assertThat(tab.rows("Copies").last()).containsText("0 entries");
      tab.button("Fail over to " + cluster.address(successor)).click();
      tab.answer("Fail over");
      assertThat(tab.card(cluster.address(successor)).getByLabel("Shard 2, leader, pinned"))
          .isVisible();
      tab.photograph("cluster-shard");
      tab.button("Close").click();

      cluster.start(3, "raft-peers ", "cluster-zone rack-3");
      tab.button("Add a node").click();
      tab.field("Raft address").fill(cluster.address(3));
      tab.answer("Add");
      assertThat(tab.card(cluster.address(3))).containsText("3 copies");
      cluster.awaitBalance();
      assertThat(tab.rows("Moves")).hasCount(0);
      tab.photograph("cluster");

      tab.button("Drain " + cluster.address(2)).click();
      tab.answer("Drain");
      assertThat(tab.card(cluster.address(2))).containsText("0 copies, leads 0");
      cluster.awaitBalance();
      assertThat(IntStream.range(0, 6).map(cluster::leaderOf)).contains(3).doesNotContain(2);
      assertThat(cluster.query(successor, "GET", key)).isEqualTo(Resp.bulk("kept"));

      tab.button("Remove " + cluster.address(2)).click();
      tab.answer("Remove");
      assertThat(tab.card(cluster.address(2))).hasCount(0);

      tab.button("Set copies").click();
      tab.field("Copies of each shard").fill("4");
      tab.answer("Set");
      eventually(() ->
          assertThat(cluster.query(0, "CLUSTER", "STATUS").field("copies"))
              .isEqualTo(Resp.integer(4)));
    }
  }

  @Test
  void showsTwoHundredNodesAndTheirTroubles() {
    try (var console = ConsoleUnderTest.start()) {
      Tab tab = chromium.open(console.port(), "cluster");
      var response =
          new Route.FulfillOptions()
              .setContentType("application/json")
              .setBody(new JsonMapper().writeValueAsString(largeCluster()));
      tab.page().route("**/api/members", route -> route.fulfill(response));

      assertThat(tab.main().locator("article")).hasCount(MANY_NODES);
      assertThat(tab.main()).containsText("199 of 200");
      assertThat(tab.rows("Moves")).containsText("<b>the disk is full</b>");
      tab.photograph("cluster-large");

      tab.field("Filter nodes").fill("silent");
      assertThat(tab.main().locator("article")).hasCount(1);
      tab.field("Order").selectOption("lag");
      assertThat(tab.rows("Shards").first()).containsText(nameOf(5) + " unknown");
      tab.photograph("cluster-large-filtered");
    }
  }

  /// Node 5 is silent, and shard 0 is moving.
  private static Map<String, Object> largeCluster() {
    Map<String, Object> move =
        Map.of(
            "shard",
            0,
            "from",
            nameOf(0),
            "to",
            nameOf(10),
            "step",
            "copying",
            "obstacle",
            "<b>the disk is full</b>",
            "lagEntries",
            52_000);
    return Map.of(
        "type",
        "cluster",
        "placementLeader",
        nameOf(0),
        "copies",
        3,
        "isBalanced",
        false,
        "movesLeft",
        15,
        "nodes",
        IntStream.range(0, MANY_NODES).mapToObj(ClusterMapPageTest::node).toList(),
        "shards",
        IntStream.range(0, MANY_SHARDS).mapToObj(ClusterMapPageTest::shard).toList(),
        "moves",
        List.of(move));
  }

  private static Map<String, Object> node(int node) {
    return Map.of(
        "node",
        nameOf(node),
        "address",
        "10.0.0." + node + ":6379",
        "zone",
        "zone-" + node % 5,
        "state",
        "active",
        "isAlive",
        node != 5,
        "isPlacementVoter",
        node < 5,
        "copies",
        18,
        "leaders",
        6);
  }

  private static Map<String, Object> shard(int shard) {
    List<Map<String, ?>> followers =
        IntStream.of((shard + 1) % MANY_NODES, (shard + 2) % MANY_NODES)
            .<Map<String, ?>>mapToObj(node ->
                node == 5
                    ? Map.of("node", nameOf(node))
                    : Map.of("node", nameOf(node), "lagEntries", shard % 103))
            .toList();
    return Map.of(
        "shard",
        shard,
        "firstSlot",
        16 * shard,
        "lastSlot",
        16 * shard + 15,
        "leader",
        nameOf(shard % MANY_NODES),
        "followers",
        followers);
  }

  private static String nameOf(int node) {
    return "10.0.0." + node + ":7379";
  }
}
