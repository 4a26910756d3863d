package io.santoku.wire.access;

import static io.santoku.wire.Eventually.eventually;
import static io.santoku.wire.ServerUnderTest.freePort;
import static io.santoku.wire.access.Vault.KEY;
import static io.santoku.wire.access.Vault.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Command;
import io.santoku.wire.cluster.LocalCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The routers of a node that does not lead the secret's shard, so that requests go to another.
class ClusterAccessTest extends AccessContract {
  @AutoClose private static LocalCluster cluster;
  @AutoClose private static Vault vault;
  private static int leader;
  private static Ports routers;

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    List<String> settings = Vault.settings(directory);
    cluster =
        LocalCluster.start(
            directory,
            2,
            2,
            _ -> Stream.concat(settings.stream(), Stream.of("http-port " + freePort())).toList());
    cluster.awaitBalance();
    leader = cluster.leaderOf(cluster.shardOf(KEY));
    routers = Ports.of(cluster.server(1 - leader)).withRedis(cluster.routerPort(1 - leader));
    vault = new Vault(Ports.of(cluster.server(leader)).withRedis(cluster.routerPort(leader)));
    eventually(() -> assertThat(cluster.query(1 - leader, "PING").text()).startsWith("NOAUTH"));
  }

  @Override
  Walk walk() {
    return new Walk(vault, routers, Walk.Place.ROUTER);
  }

  @Test
  void theRedisPortOfAShardsLeaderAndOfItsCopyCheckToo() {
    List<Command> read = List.of(Command.of("READONLY"), Command.of("GET", KEY));
    for (int node : cluster.nodes()) {
      var owner = new Visit(Visitor.OWNER, Ports.of(cluster.server(node)), vault);
      assertThat(owner.as(Visitor.ANONYMOUS).redis(read)).contains("NOAUTH").doesNotContain(SECRET);
      assertThat(owner.as(Visitor.RESTRICTED).redis(read))
          .contains("NOPERM")
          .doesNotContain(SECRET);
      eventually(() -> assertThat(owner.redis(read)).contains(SECRET));
    }
  }
}
