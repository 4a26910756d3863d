package io.santoku.wire.differential;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// Cuts a failing sequence down to the steps that matter, usually two or three, by leaving out ever
/// smaller stretches of it for as long as the same command still fails.
final class Shrinker {
  private static final Duration TIME_LIMIT = Duration.ofSeconds(10);

  private Shrinker() {}

  static Difference shrink(Difference original, Function<List<Step>, Optional<Difference>> replay) {
    Instant deadline = Instant.now().plus(TIME_LIMIT);
    Difference shortest = original;
    for (int stretch = Integer.highestOneBit(original.steps().size()); stretch > 0; stretch /= 2) {
      int start = 0;
      while (start + stretch < shortest.steps().size() && Instant.now().isBefore(deadline)) {
        var fewer = new ArrayList<>(shortest.steps());
        fewer.subList(start, start + stretch).clear();
        Optional<Difference> shorter =
            replay
                .apply(fewer)
                .filter(found -> found.steps().size() <= fewer.size())
                .filter(found -> found.command().name().equals(original.command().name()));
        if (shorter.isPresent()) {
          shortest = shorter.get();
        } else {
          start += stretch;
        }
      }
    }
    return shortest;
  }
}
