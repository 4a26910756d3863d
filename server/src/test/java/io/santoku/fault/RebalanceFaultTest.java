package io.santoku.fault;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Strikes a cluster while it moves shards. For every step and victim, with three seeds:
///
///     scripts/mvn test -pl server -am -Dtest=RebalanceFaultTest -Dfault.strikes=all -Dfault.seeds=3
@Timeout(value = 1, unit = TimeUnit.DAYS) // Every wait within has a limit of its own.
class RebalanceFaultTest {
  private static final String STRIKES =
      System.getProperty("fault.strikes", "COPYING:PLACEMENT_LEADER,HANDING_OVER:SOURCE");

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path directory;

  @ParameterizedTest
  @MethodSource("io.santoku.fault.FaultTest#seeds")
  void noAcknowledgedWriteIsLostAndNoKeyHasTwoOwners(long seed) throws IOException {
    try (var nodes = new Nodes(directory, ClusterTrial.SETTINGS)) {
      var trial = new ClusterTrial(nodes, seed);
      String title = "Seed " + seed + ", forming";
      try {
        trial.form();
        for (Strike strike : strikes(seed)) {
          title = "Seed " + seed + ", " + strike;
          trial.run(strike);
          System.out.printf(
              "%s: passed at %d s, with %s%n",
              title, trial.history.nowMicros() / 1_000_000, trial.history.tally());
        }
      } catch (AssertionError | RuntimeException failure) {
        throw new AssertionError(title + ", in " + directory + nodes.latestLogs(), failure);
      }
    }
  }

  private static List<Strike> strikes(long seed) {
    var strikes =
        new ArrayList<>(
            STRIKES.equals("all")
                ? Strike.all()
                : Stream.of(STRIKES.split(",", -1)).map(Strike::parse).toList());
    Collections.shuffle(strikes, new Random(seed));
    return strikes;
  }
}
