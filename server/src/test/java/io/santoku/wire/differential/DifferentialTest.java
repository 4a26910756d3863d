package io.santoku.wire.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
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
  private static final int MAX_REPORTS = 5;

  // The default timeout would cut a long run short. Each read and write has its own.
  @Test
  @Timeout(value = 7, unit = TimeUnit.DAYS)
  void randomSequencesGetTheSameRepliesAndLeaveTheSameData() {
    Instant end = Instant.now().plusSeconds(SECONDS);
    var reports = new ArrayList<String>();
    long seed = FIRST_SEED;
    do {
      reportOn(seed++).ifPresent(reports::add);
    } while (reports.size() < MAX_REPORTS && Instant.now().isBefore(end));

    assertThat(reports).withFailMessage(() -> String.join("", reports)).isEmpty();
  }

  private Optional<String> reportOn(long seed) {
    return replay(Sequences.generate(seed))
        .map(difference -> Shrinker.shrink(difference, this::replay))
        .map(difference -> "\n-Ddifferential.seed=" + seed + " comes down to\n" + difference);
  }

  private Optional<Difference> replay(List<Step> steps) {
    return Replay.firstDifference(steps, redis.port(), santoku.port());
  }
}
