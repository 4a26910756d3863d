package io.santoku.wire.tarantool;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.cluster.LocalCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// A shard's application, as the shard moves between nodes.
class MovingApplicationTest {
  private static final String APP =
      """
      local fiber = require('fiber')
      local notes = box.schema.space.create('notes', {if_not_exists = true})
      notes:create_index('id', {if_not_exists = true})
      notes:format{{'id', 'unsigned'}}
      box.schema.user.grant('guest', 'super', nil, nil, {if_not_exists = true})
      box.once('first row', function() notes:insert{0} end)
      if box.info.shard then
        fiber.sleep(0.2)
        notes:before_replace(function(_, new) return new:update{{'!', -1, 'seen'}} end)
        fiber.create(function()
          while box.space.notes:len() do fiber.sleep(0.01) end
        end)
      end
      """;

  @TempDir Path directory;

  @Test
  void triggersAreSetOnAShardThatComesLateOrComesBack() throws IOException {
    Path app = Files.writeString(directory.resolve("app.lua"), APP);
    try (var cluster = LocalCluster.start(directory, 1, 2, "cluster-copies 1", "app " + app)) {
      assertWritesAreSeen(cluster, 10);
      cluster.start(1);
      eventually(() -> assertThat(cluster.server(1).tarantoolPort()).isPositive());
      cluster.awaitBalance();
      assertThat(eval(cluster, "box.space.notes:format{{'renamed', 'unsigned'}}")).isEqualTo("[]");

      steer(cluster, "DRAIN", 0);
      assertWritesAreSeen(cluster, 20);
      steer(cluster, "ADD", 0);
      steer(cluster, "DRAIN", 1);
      assertWritesAreSeen(cluster, 30);
      assertThat(eval(cluster, "return box.space.notes:get(0)")).isEqualTo("[[0]]");
    }
  }

  private static void steer(LocalCluster cluster, String verb, int node) {
    eventually(() ->
        assertThat(cluster.query(0, "CLUSTER", verb, cluster.address(node)).text())
            .isEqualTo("OK"));
    cluster.awaitBalance();
  }

  private static void assertWritesAreSeen(LocalCluster cluster, int firstId) {
    for (int id = firstId; id < firstId + 6; id++) {
      assertThat(eval(cluster, "return box.space.notes:insert{" + id + "}"))
          .isEqualTo("[[" + id + ", seen]]");
    }
  }

  private static String eval(LocalCluster cluster, String source) {
    eventually(() -> assertThat(cluster.server(0).tarantoolPort()).isPositive());
    try (var client = new IprotoSocket(cluster.server(0).tarantoolPort())) {
      return client.eval(source).shown();
    }
  }
}
