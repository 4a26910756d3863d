package io.santoku.wire.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Resp;
import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.members.Nodes;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Tag("peers")
class SetMapPageTest {
  @RegisterExtension final Chromium chromium = new Chromium();
  private final int[] httpPorts = IntStream.generate(ServerUnderTest::freePort).limit(3).toArray();

  @Test
  void aFollowersConsoleFailsOverRemovesAndAdds(@TempDir Path directory) {
    try (var nodes = new Nodes(directory)) {
      for (int node = 0; node < 3; node++) {
        nodes.start(node, nodes.peers(0, 1, 2), "http-port " + httpPorts[node]);
      }
      nodes.awaitMembers(0, 1, 2);
      int first = nodes.leader();
      int viewer = (first + 1) % 3;
      int next = (first + 2) % 3;
      Tab tab = chromium.open(httpPorts[viewer], "cluster");
      assertThat(tab.card(nodes.address(viewer))).containsText("this node");
      assertThat(tab.card(nodes.address(next))).containsText("0 entries");
      tab.photograph("cluster-set");

      tab.button("Fail over to " + nodes.address(next)).click();
      tab.answer("Fail over");
      assertThat(tab.card(nodes.address(next))).containsText("leader");
      assertThat(nodes.leader()).isEqualTo(next);
      assertThat(nodes.query(next, "SET", "k", "v")).isEqualTo(Resp.OK);

      tab.button("Remove " + nodes.address(first)).click();
      tab.answer("Remove");
      assertThat(tab.card(nodes.address(first))).hasCount(0);
      eventually(() -> assertThat(nodes.members(true)).hasSize(2));

      tab.button("Add a member").click();
      tab.field("Raft address").fill("nowhere");
      tab.answer("Add");
      assertThat(tab.alert()).containsText("must be HOST:PORT");
      tab.photograph("cluster-set-add");
      tab.field("Raft address").fill(nodes.address(first));
      tab.field("Kind").selectOption("non-voter");
      tab.answer("Add");
      assertThat(tab.card(nodes.address(first))).containsText("non-voter");
      tab.button("Promote " + nodes.address(first)).click();
      tab.answer("Promote");
      eventually(() -> assertThat(nodes.members(true)).hasSize(3));

      nodes.stop(first);
      assertThat(tab.card(nodes.address(first))).containsText("silent");
      assertThat(tab.card(nodes.address(first))).containsText("unknown");
    }
  }

  @Test
  void aSingleServerSaysSo() {
    try (var primary = ConsoleUnderTest.start();
        var replica = ConsoleUnderTest.start()) {
      replica.redis().query("REPLICAOF", "127.0.0.1", primary.server().port());
      Tab tab = chromium.open(primary.port(), "cluster");
      assertThat(tab.main()).containsText("This is a single server");
      assertThat(tab.rows("Replicas")).containsText("127.0.0.1:" + replica.server().port() + "up");
      tab.photograph("cluster-single");
    }
  }
}
