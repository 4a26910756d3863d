package io.santoku.wire.linearizability;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// The specification: two databases of strings, with one thread. A model never changes, so that the
/// checker can remember those it has seen.
record Model(List<Map<String, String>> databases) {
  static final Model EMPTY = new Model(List.of(Map.of(), Map.of()));

  record Outcome(Model after, Resp reply) {}

  Outcome apply(Call call) {
    var copy = new ArrayList<Map<String, String>>();
    databases.forEach(database -> copy.add(new HashMap<>(database)));
    var replies = new ArrayList<Resp>();
    for (Command command : call.commands()) {
      replies.add(run(command, copy.get(call.database()), copy));
    }
    return new Outcome(
        new Model(copy), call.isTransaction() ? Resp.array(replies) : replies.getFirst());
  }

  private static Resp run(
      Command command, Map<String, String> data, List<Map<String, String>> all) {
    List<String> arguments = command.arguments();
    String key = arguments.isEmpty() ? "" : arguments.getFirst();
    return switch (command.name()) {
      case "GET" -> Resp.bulk(data.get(key));
      case "MGET" -> Resp.array(arguments.stream().map(data::get).map(Resp::bulk).toList());
      case "DBSIZE" -> Resp.integer(data.size());
      case "SET", "MSET" -> {
        data.putAll(pairs(arguments));
        yield Resp.OK;
      }
      case "SETNX", "MSETNX" -> flag(putAllIfAbsent(data, pairs(arguments)));
      case "APPEND" -> Resp.integer(data.merge(key, command.word(2), String::concat).length());
      case "INCR" -> increment(data, key);
      case "DEL" -> {
        int before = data.size();
        arguments.forEach(data::remove);
        yield Resp.integer(before - data.size());
      }
      case "RENAME" -> {
        if (!data.containsKey(key)) {
          yield Resp.error("ERR no such key");
        }
        data.put(command.word(2), data.remove(key));
        yield Resp.OK;
      }
      case "COPY" ->
          flag(
              data.containsKey(key)
                  && putAllIfAbsent(data, Map.of(command.word(2), data.get(key))));
      case "MOVE" -> {
        Map<String, String> target = all.get(Integer.parseInt(command.word(2)));
        boolean moves = data.containsKey(key) && !target.containsKey(key);
        if (moves) {
          target.put(key, data.remove(key));
        }
        yield flag(moves);
      }
      case "SWAPDB" -> {
        Collections.swap(all, Integer.parseInt(command.word(1)), Integer.parseInt(command.word(2)));
        yield Resp.OK;
      }
      case "FLUSHALL" -> {
        all.forEach(Map::clear);
        yield Resp.OK;
      }
      default -> throw new IllegalArgumentException("Not modelled: " + command);
    };
  }

  private static Resp increment(Map<String, String> data, String key) {
    try {
      long incremented = Long.parseLong(data.getOrDefault(key, "0")) + 1;
      data.put(key, Long.toString(incremented));
      return Resp.integer(incremented);
    } catch (NumberFormatException e) {
      return Resp.error("ERR value is not an integer or out of range");
    }
  }

  private static boolean putAllIfAbsent(Map<String, String> data, Map<String, String> entries) {
    boolean allAbsent = Collections.disjoint(data.keySet(), entries.keySet());
    if (allAbsent) {
      data.putAll(entries);
    }
    return allAbsent;
  }

  private static Map<String, String> pairs(List<String> words) {
    var pairs = new HashMap<String, String>();
    for (int i = 0; i < words.size(); i += 2) {
      pairs.put(words.get(i), words.get(i + 1));
    }
    return pairs;
  }

  private static Resp flag(boolean value) {
    return Resp.integer(value ? 1 : 0);
  }
}
