package io.santoku.wire.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.RealRedis;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// Runs one random sequence after another, with consecutive seeds. The package's description says
/// how to steer it.
@Tag("peers")
class DifferentialTest {
  private static final long FIRST_SEED = Long.getLong("differential.seed", 1);
  private static final long SECONDS = Long.getLong("differential.seconds", 15);

  @TempDir Path directory;

  // The default timeout would cut a long run short. Each read and write has its own.
  @Test
  @Timeout(value = 7, unit = TimeUnit.DAYS)
  void randomSequencesGetTheSameRepliesAndLeaveTheSameData() throws Exception {
    try (var redis = RealRedis.start(RealRedis.REFERENCE);
        var valkey = RealRedis.start(RealRedis.VALKEY)) {
      compareWith(Map.of(RealRedis.REFERENCE, redis, RealRedis.VALKEY, valkey));
    }
  }

  private void compareWith(Map<String, RealRedis> peers) {
    Instant end = Instant.now().plusSeconds(SECONDS);
    // One report a command, so that a frequent difference does not crowd out the others.
    var reports = new LinkedHashMap<String, String>();
    long seed = FIRST_SEED;
    do {
      var dice = new Dice(seed);
      int port = peers.get(dice.reference()).port();
      Function<List<Step>, Optional<Difference>> replay =
          steps -> Replay.firstDifference(steps, port, directory);
      Difference difference = replay.apply(Sequences.generate(dice, seed % 2 == 0)).orElse(null);
      if (difference != null && !reports.containsKey(difference.command().name())) {
        reports.put(difference.command().name(), report(seed, Shrinker.shrink(difference, replay)));
      }
      seed++;
    } while (Instant.now().isBefore(end));

    System.out.println("Compared " + (seed - FIRST_SEED) + " sequences");
    assertThat(reports).withFailMessage(() -> String.join("", reports.values())).isEmpty();
  }

  private static String report(long seed, Difference shrunk) {
    return "\n-Ddifferential.seed=" + seed + " comes down to\n" + shrunk;
  }
}
