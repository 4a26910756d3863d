package io.santoku.cluster.threads;

import static io.santoku.cluster.threads.AlignedScheduler.BEAT_NANOS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class AlignedSchedulerTest {
  @Test
  void aDelayIsAtMostHalvedAndOneOfTwoBeatsEndsOnABeat() {
    var random = new Random(1);
    for (int i = 0; i < 1000; i++) {
      long now = random.nextLong() / 2;
      long delay = random.nextLong(4 * BEAT_NANOS);
      long aligned = AlignedScheduler.align(now, delay);
      assertThat(aligned).isBetween(delay / 2, delay);
      if (delay >= 2 * BEAT_NANOS) {
        assertThat((now + aligned) % BEAT_NANOS).isZero();
      }
    }
  }
}
