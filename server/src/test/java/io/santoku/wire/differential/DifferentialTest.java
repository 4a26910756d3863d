package io.santoku.wire.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/// Runs one random sequence after another, with consecutive seeds.
///
/// `-Ddifferential.seed=N` sets the first seed, and `-Ddifferential.seconds=N` how long to go on;
/// zero runs that one sequence alone.
class DifferentialTest extends BothServers {
  private static final long FIRST_SEED = Long.getLong("differential.seed", 1);
  private static final long SECONDS = Long.getLong("differential.seconds", 15);

  // The default timeout would cut a long run short. Each read and write has its own.
  @Test
  @Timeout(value = 7, unit = TimeUnit.DAYS)
  void randomSequencesGetTheSameRepliesAndLeaveTheSameData() {
    Instant end = Instant.now().plusSeconds(SECONDS);
    // One report a command, so that a frequent difference does not crowd out the others.
    var reports = new LinkedHashMap<String, String>();
    long seed = FIRST_SEED;
    do {
      Difference difference = replay(Sequences.generate(seed)).orElse(null);
      if (difference != null && !reports.containsKey(difference.command().name())) {
        reports.put(difference.command().name(), report(seed, difference));
      }
      seed++;
    } while (Instant.now().isBefore(end));

    assertThat(reports).withFailMessage(() -> String.join("", reports.values())).isEmpty();
  }

  private String report(long seed, Difference difference) {
    return "\n-Ddifferential.seed="
        + seed
        + " comes down to\n"
        + Shrinker.shrink(difference, this::replay);
  }

  private Optional<Difference> replay(List<Step> steps) {
    return Replay.firstDifference(steps, redis.port(), santoku.port());
  }
}
