package io.santoku.fuzz;

import io.santoku.redis.command.Group;
import io.santoku.wire.Command;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/// Keys of every type and form, and the commands that make each.
final class SampleKeys {
  private final Map<String, List<Command>> recipes = new LinkedHashMap<>();
  private final Map<Group, List<String>> byGroup = new LinkedHashMap<>();

  SampleKeys() {
    add(Group.STRING, "text", "SET", "abcdefghij");
    add(Group.STRING, "number", "SET", 10, "PX", 1000);
    add(Group.STRING, "long-text", "SET", "\377ab\0".repeat(300));
    byGroup.put(Group.BITMAP, byGroup.get(Group.STRING));
    addSizes(Group.HYPERLOGLOG, "hll", "PFADD", i -> List.of(item(i)));
    addSizes(Group.LIST, "list", "RPUSH", i -> List.of(item(i % 100)));
    addSizes(Group.SET, "set", "SADD", i -> List.of(item(i)));
    add(Group.SET, "integers", "SADD", 0, 1, Long.MIN_VALUE);
    addSizes(Group.HASH, "hash", "HSET", i -> List.of(item(i), i));
    addSizes(Group.SORTED_SET, "zset", "ZADD", i -> List.of(i / 2, item(i)));
    add(Group.SORTED_SET, "extremes", "ZADD", "-inf", "m0", 0, "m1", "inf", "m2");
    addSizes(Group.GEO, "geo", "GEOADD", i -> List.of(i - 120, i % 170 - 85, item(i)));
    for (String hash : List.of("hash", "paged-hash")) {
      recipes.get(hash).add(Command.of("HPEXPIRE", hash, 1000, "FIELDS", 2, "m0", "m2"));
    }
    addStream("stream", 3);
    addStream("paged-stream", 12);
  }

  List<String> all() {
    return List.copyOf(recipes.keySet());
  }

  /// Those that suit a group's commands.
  List<String> of(Group group) {
    return byGroup.getOrDefault(group, all());
  }

  /// Empty unless the word is one of these keys.
  List<Command> recipeFor(String word) {
    return recipes.getOrDefault(word, List.of());
  }

  private void addSizes(Group group, String key, String command, IntFunction<List<?>> items) {
    add(group, key, command, IntStream.range(0, 3).mapToObj(items).toList());
    add(group, "paged-" + key, command, IntStream.range(0, 6).mapToObj(items).toList());
    add(group, "big-" + key, command, IntStream.range(0, 150).mapToObj(items).toList());
    // The big one takes long to make, so the others are to be chosen more often.
    byGroup.get(group).addAll(List.of(key, key, "paged-" + key, "paged-" + key));
  }

  private void addStream(String key, int entries) {
    add(Group.STREAM, key, "XADD", "0-1", "m0", 0);
    List<Command> recipe = recipes.get(key);
    for (int i = 1; i < entries; i++) {
      recipe.add(Command.of("XADD", key, i + "-1", item(i), i));
    }
    recipe.add(Command.of("XGROUP", "CREATE", key, "g", 0));
    recipe.add(Command.of("XREADGROUP", "GROUP", "g", "c", "COUNT", 2, "STREAMS", key, ">"));
  }

  private void add(Group group, String key, String command, Object... arguments) {
    recipes.put(key, new ArrayList<>(List.of(Command.of(command, key, List.of(arguments)))));
    byGroup.computeIfAbsent(group, _ -> new ArrayList<>()).add(key);
  }

  /// The later ones are long, so that a few fill several pages.
  private static String item(int number) {
    return "m" + number + (number < 12 ? "" : "-".repeat(50));
  }
}
