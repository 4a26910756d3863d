package io.santoku.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class VerdictTest {
  private static final int SAMPLES = 30;

  @ParameterizedTest
  @EnumSource
  void aSteadyRiseFails(Gauge gauge) {
    assertThat(rising(gauge, i -> i * gauge.tolerance() / 10)).containsExactly(gauge);
  }

  @Test
  void aRiseDuringTheWarmUpIsFlat() {
    assertThat(rising(Gauge.FILES, i -> 100L * Math.min(i, SAMPLES / 3))).isEmpty();
  }

  @Test
  void aSpikeAtTheEndIsFlat() {
    assertThat(rising(Gauge.FILES, i -> i == SAMPLES - 1 ? 1000 : 0)).isEmpty();
  }

  @Test
  void aFallIsFlat() {
    assertThat(rising(Gauge.FILES, i -> 1000 - 10L * i)).isEmpty();
  }

  @Test
  void aStepFailsOnlyBeyondTheTolerance() {
    long tolerance = Gauge.HEAP.tolerance();
    assertThat(rising(Gauge.HEAP, i -> i < 20 ? 0 : tolerance)).isEmpty();
    assertThat(rising(Gauge.HEAP, i -> i < 20 ? 0 : tolerance + 1)).containsExactly(Gauge.HEAP);
  }

  /// The other gauges stand still.
  private static List<Gauge> rising(Gauge moving, IntToLongFunction series) {
    var samples = new ArrayList<Map<Gauge, Long>>();
    for (int i = 0; i < SAMPLES; i++) {
      var sample = new EnumMap<Gauge, Long>(Gauge.class);
      for (Gauge gauge : Gauge.values()) {
        sample.put(gauge, gauge == moving ? series.applyAsLong(i) : 7);
      }
      samples.add(sample);
    }
    return Verdict.of(samples).rising();
  }
}
