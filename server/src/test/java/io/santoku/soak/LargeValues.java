package io.santoku.soak;

import io.santoku.wire.Command;
import io.santoku.wire.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/// Builds a collection of each type, up to thousands of items, and ends it in one of many ways.
record LargeValues(Doors doors) implements Actor {
  @Override
  public void act(Random random) {
    try (RespClient client = doors.redis(Stage.CACHE_DATABASE)) {
      for (int type = 0; type < 7; type++) {
        String key = Actor.newName(random);
        List<String> items =
            Stream.generate(() -> Actor.newName(random)).limit(2 << random.nextInt(11)).toList();
        // A transaction, lest the key be evicted half way.
        var commands = new ArrayList<>(List.of(Command.of("MULTI")));
        commands.addAll(build(type, key, items));
        commands.addAll(List.of(end(key, random), Command.of("EXEC")));
        Actor.run(client, commands);
      }
    }
  }

  private static List<Command> build(int type, String key, List<String> items) {
    List<String> half = items.subList(0, items.size() / 2);
    return switch (type) {
      case 0 ->
          List.of(
              Command.of("HSET", key, items.stream().map(item -> List.of(item, item)).toList()),
              Command.of("HPEXPIRE", key, 500, "FIELDS", half.size(), half));
      case 1 -> List.of(Command.of("RPUSH", key, items), Command.of("LPOP", key, half.size()));
      case 2 -> List.of(Command.of("SADD", key, items), Command.of("SREM", key, half));
      case 3 ->
          List.of(
              Command.of(
                  "ZADD", key, items.stream().map(item -> List.of(item.hashCode(), item)).toList()),
              Command.of("ZPOPMIN", key, half.size()));
      case 4 -> List.of(Command.of("PFADD", key, items), Command.of("PFCOUNT", key));
      case 5 -> List.of(Command.of("SETBIT", key, items.size() * 500, 1));
      default -> stream(key, half);
    };
  }

  private static List<Command> stream(String key, List<String> items) {
    var commands = new ArrayList<Command>();
    items.forEach(item -> commands.add(Command.of("XADD", key, "*", "item", item)));
    commands.add(Command.of("XGROUP", "CREATE", key, "group", 0));
    commands.add(Command.of("XREADGROUP", "GROUP", "group", "reader", "STREAMS", key, ">"));
    commands.add(Command.of("XTRIM", key, "MAXLEN", items.size() / 2));
    return commands;
  }

  private static Command end(String key, Random random) {
    return switch (random.nextInt(8)) {
      case 0 -> Command.of("UNLINK", key);
      case 1 -> Command.of("PEXPIRE", key, random.nextInt(3000));
      case 2 -> Command.of("SET", key, "overwritten");
      case 3 -> Command.of("RENAME", key, "renamed");
      case 4 -> Command.of("COPY", key, "copied", "REPLACE");
      case 5 -> Command.of("MOVE", key, Stage.MEMCACHED_DATABASE);
      default -> Command.of("DUMP", key);
    };
  }
}
