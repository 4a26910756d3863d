package io.santoku.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/// All of a server's data, in a form that is equal for Santoku, Redis and Valkey if the data is.
public final class Dataset {
  private static final int DATABASES = 16;

  /// Of `XINFO STREAM FULL`. The rest tell how it is stored, or when consumers were seen.
  private static final Set<String> STREAM_FIELDS =
      Set.of(
          "length",
          "last-generated-id",
          "max-deleted-entry-id",
          "entries-added",
          "recorded-first-entry-id",
          "entries",
          "name",
          "last-delivered-id",
          "entries-read",
          "lag",
          "pel-count",
          "pending");

  private Dataset() {}

  public static void assertSame(RespClient original, RespClient copy, Object occasion) {
    assertSame(of(original), of(copy), occasion);
  }

  /// Key by key, so that a failure is short enough to read.
  public static void assertSame(
      Map<String, String> expected, Map<String, String> actual, Object occasion) {
    assertThat(actual.keySet()).as("%s", occasion).isEqualTo(expected.keySet());
    expected.forEach((key, value) ->
        assertThat(actual.get(key)).as("%s: %s", occasion, Printable.of(key)).isEqualTo(value));
  }

  /// By database and key. It leaves the client in database 0.
  public static Map<String, String> of(RespClient client) {
    var data = new TreeMap<String, String>();
    for (int database = DATABASES - 1; database >= 0; database--) {
      client.call("SELECT", database);
      for (String key : client.query("KEYS", "*").texts()) {
        data.put(database + " " + key, client.call("PEXPIRETIME", key) + valueOf(client, key));
      }
    }
    for (Resp library : client.query("FUNCTION", "LIST", "WITHCODE").elements()) {
      data.put("library " + library.get(1).text(), library.elements().getLast().text());
    }
    return data;
  }

  public static String valueOf(RespClient client, String key) {
    String type = client.query("TYPE", key).text();
    return type
        + switch (type) {
          case "string" -> client.call("GET", key);
          case "list" -> client.call("LRANGE", key, 0, -1);
          case "set" -> new TreeSet<>(client.query("SMEMBERS", key).texts());
          case "zset" -> membersOf(client, key);
          case "hash" -> fieldsOf(client, key);
          default -> describe(client.query("XINFO", "STREAM", key, "FULL", "COUNT", 0));
        };
  }

  private static String membersOf(RespClient client, String key) {
    List<String> pairs = client.query("ZRANGE", key, 0, -1, "WITHSCORES").texts();
    var members = new StringBuilder();
    for (int i = 0; i < pairs.size(); i += 2) {
      double score = Double.parseDouble(pairs.get(i + 1).replace("inf", "Infinity"));
      members.append(pairs.get(i)).append('=').append(score + 0.0).append(' ');
    }
    return members.toString();
  }

  private static Map<String, String> fieldsOf(RespClient client, String key) {
    List<String> pairs = client.query("HGETALL", key).texts();
    List<String> names =
        IntStream.range(0, pairs.size() / 2).mapToObj(i -> pairs.get(2 * i)).toList();
    List<String> deadlines =
        client.query("HPEXPIRETIME", key, "FIELDS", names.size(), names).texts();
    var fields = new TreeMap<String, String>();
    for (int i = 0; i < names.size(); i++) {
      fields.put(names.get(i), pairs.get(2 * i + 1) + "@" + deadlines.get(i));
    }
    return fields;
  }

  /// A stream, a group or a consumer.
  private static String describe(Resp pairs) {
    var text = new StringBuilder();
    for (int i = 0; i < pairs.elements().size(); i += 2) {
      String name = pairs.get(i).text();
      Resp value = pairs.get(i + 1);
      if (name.equals("groups") || name.equals("consumers")) {
        text.append(name).append(value.elements().stream().map(Dataset::describe).toList());
      } else if (STREAM_FIELDS.contains(name)) {
        text.append(name).append(value.wire());
      }
    }
    return text.toString();
  }
}
