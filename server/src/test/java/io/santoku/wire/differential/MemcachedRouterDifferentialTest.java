package io.santoku.wire.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.cluster.LocalCluster;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Sends random text, meta and binary requests to a cluster and to a single server.
class MemcachedRouterDifferentialTest {
  private static final int NODES = Integer.getInteger("differential.nodes", 1);
  private static final int SEQUENCES = Integer.getInteger("differential.sequences", 10);

  @Test
  void aClusterAnswersAsASingleServerDoes(@TempDir Path directory) {
    try (var single = ServerUnderTest.startWithMemcached(InstantSource.system());
        var cluster = LocalCluster.start(directory, NODES, 4);
        var expected = new MemcachedTranscript(single.memcachedPort());
        var actual = new MemcachedTranscript(cluster.server(0).memcachedPort())) {
      for (int seed = 1; seed <= SEQUENCES; seed++) {
        List<MemcachedStep> steps = MemcachedDifferentialTest.generate(new Dice(seed));
        assertThat(actual.of(steps)).as("seed %d", seed).isEqualTo(expected.of(steps));
      }
    }
  }
}
