package io.santoku.wire.differential;

import io.santoku.wire.Command;
import java.util.List;

/// The differential tests' requests, for a server that is compared with no other.
public final class RandomTraffic {
  private RandomTraffic() {}

  /// They change no setting, and use no database above 16 except through `FLUSHALL`.
  public static List<Command> redisCommands(long seed) {
    return Sequences.generate(new Dice(seed), false).stream()
        .filter(step -> step.connection() != Connections.INSPECTOR)
        .map(Step::command)
        .toList();
  }

  /// Flushes the items, sends text, meta and binary requests, and returns the replies.
  public static List<String> askMemcached(int port, long seed) {
    try (var transcript = new MemcachedTranscript(port)) {
      return transcript.of(MemcachedDifferentialTest.generate(new Dice(seed)));
    }
  }
}
