package io.santoku.soak;

import io.santoku.wire.Command;
import io.santoku.wire.RespClient;
import io.santoku.wire.differential.RandomTraffic;
import java.util.List;
import java.util.Random;

/// Redis's commands on every type, with transactions, flushes and mistakes. Any reply will do.
record RandomCommands(Doors doors) implements Actor {
  private static final int MAX_PIPELINE = 60;

  @Override
  public void act(Random random) {
    List<List<String>> commands =
        RandomTraffic.redisCommands(random.nextLong()).stream()
            .map(RandomCommands::sparingTheLedger)
            .toList();
    try (RespClient client = doors.redisByAnyRoute(random)) {
      for (int start = 0, end; start < commands.size(); start = end) {
        end = Math.min(commands.size(), start + 1 + random.nextInt(MAX_PIPELINE));
        client.pipeline(commands.subList(start, end));
      }
    }
  }

  private static List<String> sparingTheLedger(Command command) {
    return command.words().stream()
        .map(word -> word.equalsIgnoreCase("FLUSHALL") ? "FLUSHDB" : word)
        .toList();
  }
}
