package io.santoku.fault;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.santoku.fault.history.Violation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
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
    run(seed, scenarios(seed), List.of());
  }

  @Test
  void theCheckerCatchesAsynchronousModeLosingWrites() {
    var scenarios = Collections.nCopies(CHANCES_TO_LOSE_A_WRITE, Scenario.LEADER_IN_MINORITY);

    assertThatExceptionOfType(AssertionError.class)
        .isThrownBy(() -> run(FIRST_SEED, scenarios, List.of("raft-ack leader")))
        .havingCause()
        .matches(
            cause -> cause instanceof Violation found && found.kind() == Violation.Kind.LOST_WRITE);
  }

  private void run(long seed, List<Scenario> scenarios, List<String> settings) throws IOException {
    try (var nodes = new Nodes(directory, settings)) {
      nodes.form(NODES);
      var trial = new Trial(nodes, seed);
      for (Scenario scenario : scenarios) {
        try {
          trial.run(scenario);
        } catch (AssertionError | RuntimeException failure) {
          throw new AssertionError(
              "Seed %d, %s, in %s%s".formatted(seed, scenario, directory, nodes.latestLogs()),
              failure);
        }
        System.out.printf(
            "Seed %d: %s passed after %d s, with %s%n",
            seed, scenario, trial.history.nowMicros() / 1_000_000, trial.history.tally());
      }
    }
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
