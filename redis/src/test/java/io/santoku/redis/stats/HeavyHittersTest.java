package io.santoku.redis.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Random;
import org.junit.jupiter.api.Test;

class HeavyHittersTest {
  private static final int CAPACITY = 50;
  private static final int USES = 100_000;

  @Test
  void everyCountIsWithinTheBoundThatItStates() {
    var random = new Random(1);
    var table = new HeavyHitters<Integer>(CAPACITY);
    var truth = new HashMap<Integer, Long>();
    for (int i = 0; i < USES; i++) {
      int item = (int) Math.pow(10_000, random.nextDouble());
      table.add(item);
      truth.merge(item, 1L, Long::sum);
    }

    HeavyHitters.Summary<Integer> summary = table.summary();

    assertThat(summary.uses()).isEqualTo(USES);
    assertThat(summary.counts()).hasSizeLessThanOrEqualTo(CAPACITY).containsKeys(1, 2, 3);
    assertThat(summary.maxMissed()).isBetween(1L, (long) USES / (CAPACITY + 1));
    truth.forEach((item, uses) ->
        assertThat(summary.counts().getOrDefault(item, 0L))
            .isBetween(uses - summary.maxMissed(), uses));
  }
}
