package io.santoku.wire.inbound;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/// All that a server holds, as clients see it, in a form that is the same on any server.
final class Contents {
  private static final int DATABASES = 16;

  /// Of `XINFO STREAM`: how a server lays a stream out, and times that each takes by itself.
  private static final List<String> LOCAL_FIELDS =
      List.of("radix-tree-", "idmp-", "pids-", "iids-", "nacked-", "seen-time", "active-time");

  private Contents() {}

  static Map<String, Object> of(RespClient client) {
    var contents = new TreeMap<String, Object>();
    for (int database = DATABASES - 1; database >= 0; database--) {
      client.call("SELECT", database);
      for (String key : client.query("KEYS", "*").texts()) {
        contents.put(
            database + ":" + key, List.of(valueOf(key, client), client.query("PEXPIRETIME", key)));
      }
    }
    for (Resp library : client.query("FUNCTION", "LIST", "WITHCODE").elements()) {
      contents.put("library " + library.get(1).text(), library.elements().getLast());
    }
    return contents;
  }

  private static Object valueOf(String key, RespClient client) {
    return switch (client.query("TYPE", key).text()) {
      case "string" -> client.query("GET", key);
      case "list" -> client.query("LRANGE", key, 0, -1);
      case "set" -> new TreeSet<>(client.query("SMEMBERS", key).texts());
      case "zset" -> client.query("ZRANGE", key, 0, -1, "WITHSCORES");
      case "hash" -> fieldsOf(key, client);
      case "stream" -> portable(client.query("XINFO", "STREAM", key, "FULL", "COUNT", 0));
      case String other -> other;
    };
  }

  private static Map<String, Object> fieldsOf(String key, RespClient client) {
    List<String> pairs = client.query("HGETALL", key).texts();
    List<String> names =
        IntStream.range(0, pairs.size() / 2).mapToObj(i -> pairs.get(2 * i)).toList();
    Resp deadlines =
        client.query(
            Command.of("HPEXPIRETIME", key, "FIELDS", names.size(), names).words().toArray());
    var fields = new TreeMap<String, Object>();
    for (int i = 0; i < names.size(); i++) {
      fields.put(names.get(i), List.of(pairs.get(2 * i + 1), deadlines.get(i)));
    }
    return fields;
  }

  private static Object portable(Resp reply) {
    var kept = new ArrayList<Object>();
    for (int i = 0; i < reply.elements().size(); i++) {
      String text = reply.get(i).payload();
      if (text != null && LOCAL_FIELDS.stream().anyMatch(text::startsWith)) {
        i++;
      } else {
        kept.add(portable(reply.get(i)));
      }
    }
    return reply.elements().isEmpty() ? reply : kept;
  }
}
