package io.santoku.soak;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// Whether samples are flat. Their first third is the warm-up. The sixth that follows is compared
/// with the last sixth, by medians, so that a snapshot or a burst in one sample does not count.
record Verdict(Map<Gauge, Long> early, Map<Gauge, Long> late) {
  static Verdict of(List<Map<Gauge, Long>> samples) {
    int count = samples.size();
    int window = count / 6;
    return new Verdict(
        medians(samples.subList(count / 3, count / 3 + window)),
        medians(samples.subList(count - window, count)));
  }

  List<Gauge> rising() {
    return Stream.of(Gauge.values())
        .filter(gauge -> late.get(gauge) - early.get(gauge) > gauge.tolerance())
        .toList();
  }

  private static Map<Gauge, Long> medians(List<Map<Gauge, Long>> window) {
    var medians = new EnumMap<Gauge, Long>(Gauge.class);
    for (Gauge gauge : Gauge.values()) {
      List<Long> sorted = window.stream().map(sample -> sample.get(gauge)).sorted().toList();
      medians.put(gauge, sorted.get(sorted.size() / 2));
    }
    return medians;
  }
}
