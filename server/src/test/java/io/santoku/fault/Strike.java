package io.santoku.fault;

import io.santoku.network.routing.Steering.Step;
import java.util.List;
import java.util.stream.Stream;

/// A fault at one step of a shard's move.
record Strike(Step step, Victim victim) {
  /// Who suffers. All are killed, but for the last.
  enum Victim {
    SOURCE,
    TARGET,
    PLACEMENT_LEADER,

    /// It is stopped until the others have gone on, and wakes believing what it did before.
    PAUSED_SOURCE
  }

  static List<Strike> all() {
    return Stream.of(Step.values())
        .flatMap(step -> Stream.of(Victim.values()).map(victim -> new Strike(step, victim)))
        .toList();
  }

  static Strike parse(String text) {
    String[] parts = text.split(":", 2);
    return new Strike(Step.valueOf(parts[0]), Victim.valueOf(parts[1]));
  }

  @Override
  public String toString() {
    return step + ":" + victim;
  }
}
