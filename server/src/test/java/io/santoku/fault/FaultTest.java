package io.santoku.fault;

import static io.santoku.fault.history.Violation.Kind.LOST_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.fault.history.Violation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Runs a few [Scenario]s. For all of them, with ten seeds:
///
///     scripts/mvn test -pl server -am -Dtest=FaultTest -Dfault.scenarios=all -Dfault.seeds=10
///
/// A seed fixes their order, choices and delays, though not how far the nodes get meanwhile.
@Timeout(value = 1, unit = TimeUnit.DAYS) // Every wait within has a limit of its own.
class FaultTest {
  private static final long FIRST_SEED = Long.getLong("fault.seed", 1);
  private static final int SEEDS = Integer.getInteger("fault.seeds", 1);
  private static final int NODES = Integer.getInteger("fault.nodes", 3);
  private static final String SCENARIOS =
      System.getProperty(
          "fault.scenarios",
          "PAUSED_FOLLOWERS_THEN_KILLED_LEADER,RESUMED_OLD_LEADER,LEADER_IN_MINORITY,"
              + "FAILED_TRANSFER,KILLED_SNAPSHOT_SENDER");
  private static final int CHANCES_TO_LOSE_A_WRITE = 10;

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path directory;

  @ParameterizedTest
  @MethodSource("seeds")
  void historiesAreLinearizableAndReplicasEndIdentical(long seed) throws IOException {
    try (var nodes = new Nodes(directory, List.of())) {
      nodes.form(NODES);
      var trial = new Trial(nodes, seed);
      for (Scenario scenario : scenarios(seed)) {
        String title = "Seed " + seed + ", " + scenario;
        try {
          trial.run(scenario);
        } catch (AssertionError | RuntimeException failure) {
          throw new AssertionError(title + ", in " + directory + nodes.latestLogs(), failure);
        }
        System.out.printf(
            "%s: passed at %d s, with %s%n",
            title, trial.history.nowMicros() / 1_000_000, trial.history.tally());
      }
    }
  }

  /// A leader that is cut off goes on acknowledging for a moment, which a busy machine may miss.
  @Test
  void theCheckerCatchesAsynchronousModeLosingWrites() throws IOException {
    var found = EnumSet.noneOf(Violation.Kind.class);
    try (var nodes = new Nodes(directory, List.of("raft-ack leader"))) {
      nodes.form(NODES);
      var trial = new Trial(nodes, FIRST_SEED);
      for (int i = 0; i < CHANCES_TO_LOSE_A_WRITE && !found.contains(LOST_WRITE); i++) {
        try {
          trial.run(Scenario.LEADER_IN_MINORITY);
        } catch (Violation violation) {
          System.out.println("With raft-ack leader, as expected: " + violation.getMessage());
          found.add(violation.kind());
        }
      }
    }

    assertThat(found).contains(LOST_WRITE);
  }

  static LongStream seeds() {
    return LongStream.range(FIRST_SEED, FIRST_SEED + SEEDS);
  }

  private static List<Scenario> scenarios(long seed) {
    var scenarios =
        new ArrayList<>(
            SCENARIOS.equals("all")
                ? List.of(Scenario.values())
                : Stream.of(SCENARIOS.split(",", -1)).map(Scenario::valueOf).toList());
    Collections.shuffle(scenarios, new Random(seed));
    return scenarios;
  }
}
