package io.santoku.wire.console;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.cluster.LocalCluster;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class KeyApiTest {
  @AutoClose
  final ConsoleUnderTest console =
      ConsoleUnderTest.start(InstantSource.fixed(Instant.parse("2030-01-01T00:00:00Z")));

  private final RespClient redis = console.redis();
  private KeyClient keys = new KeyClient(console.api());

  @Test
  void findsEveryMatchInBoundedStretches() {
    repeat(1000, i -> List.of("SET", "user:" + i, "x"));
    redis.query("HSET", "user:[1]", "name", "Ann");
    redis.query("PEXPIRE", "user:[1]", 5000);

    assertThat(keys.find().ok().path("keys").size()).isBetween(100, 400);
    assertThat(keys.findAll()).hasSize(1001).doesNotHaveDuplicates();
    assertThat(keys.findAll("pattern", "user:99?")).hasSize(10);
    assertThat(keys.findAll("type", "hash")).containsExactly("user:[1]");
    assertThat(keys.findAll("database", 1)).isEmpty();
    assertThat(keys.find("pattern", "user:7").ok().path("examinedKeys").asInt()).isOne();

    JsonNode named = keys.find("pattern", "user:[1]").ok().path("named");
    assertThat(named.path("type").asString()).isEqualTo("hash");
    assertThat(named.path("ttlMillis").asLong()).isEqualTo(5000);
    assertThat(named.path("memoryBytes").asLong()).isPositive();
  }

  @Test
  void givesUpOnARarePatternWithACursorForTheRest() {
    redis.query("EVAL", "for i = 1, 230000 do redis.call('SET', i, '') end", 0);

    JsonNode first = keys.find("pattern", "none:*").ok();

    assertThat(first.path("keys")).isEmpty();
    assertThat(first.path("examinedKeys").asInt()).isBetween(200_000, 210_000);
    assertThat(first.path("totalKeys").asInt()).isEqualTo(230_000);
    assertThat(first.path("next").isString()).isTrue();
  }

  @Test
  void pagesThroughEachKindOfCollection() {
    repeat(700, i -> List.of("HSET", "hash", "f" + i, i));
    repeat(700, i -> List.of("RPUSH", "list", i));
    repeat(700, i -> List.of("SADD", "set", "m" + i));
    repeat(700, i -> List.of("ZADD", "zset", i, "m" + i));
    repeat(700, i -> List.of("XADD", "stream", "1-" + i, "n", i));

    Map.of(
            "hash", "fields", "list", "items", "set", "members", "zset", "members", "stream",
            "entries")
        .forEach((key, items) -> {
          assertThat(keys.read(key).path(items).size()).as(key).isBetween(100, 400);
          List<JsonNode> all =
              KeyClient.allPages(cursor -> keys.read(key, "cursor", cursor), items);
          assertThat(all).as(key).hasSize(700).doesNotHaveDuplicates();
        });
    assertThat(keys.read("hash", "pattern", "f69?").path("fields")).hasSize(10);
  }

  @Test
  void keepsEveryByteAndEveryTtl() {
    String everyByte = new String(IntStream.range(0, 256).toArray(), 0, 256);
    Object key = binary("k\u00ff\r\n");
    keys.create(key, Map.of("type", "string", "value", binary(everyByte)), "ttlMillis", 9000).ok();
    JsonNode string = keys.read(key);
    assertThat(string.at("/value/content/base64").asString())
        .isEqualTo(binary(everyByte).get("base64"));

    keys.edit(key, "set-string", "value", "a\r\nb", "digest", string.path("digest")).ok();
    assertThat(redis.query("GET", "k\u00ff\r\n").payload()).isEqualTo("a\r\nb");
    assertThat(redis.call("PTTL", "k\u00ff\r\n")).isEqualTo(":9000\r\n");

    redis.query("HSETEX", "hash", "PX", 7000, "FIELDS", 1, "f", "old");
    JsonNode digest = keys.read("hash").at("/fields/0/digest");
    keys.edit("hash", "set-field", "field", "f", "value", "new", "digest", digest).ok();
    assertThat(keys.read("hash").at("/fields/0/value/content").asString()).isEqualTo("new");
    assertThat(keys.read("hash").at("/fields/0/ttlMillis").asLong()).isEqualTo(7000);
  }

  @Test
  void overwritesNothingThatTheCallerHasNotSeen() {
    redis.query("RPUSH", "list", "a", "b", "a");
    redis.query("SET", "string", "old");
    redis.query("HSET", "hash", "f", "old");
    JsonNode item = keys.read("list").at("/items/2/digest");
    JsonNode string = keys.read("string").path("digest");
    JsonNode field = keys.read("hash").at("/fields/0/digest");
    redis.query("LPUSH", "list", "z");
    redis.query("SET", "string", "theirs");
    redis.query("HSET", "hash", "f", "theirs");
    Object newField = Map.of("type", "hash", "field", "f", "value", "mine");

    assertThat(
            List.of(
                keys.edit("list", "set-list-item", "index", 2, "value", "mine", "digest", item),
                keys.edit("list", "delete-list-item", "index", 2, "digest", item),
                keys.edit("string", "set-string", "value", "mine", "digest", string),
                keys.edit("hash", "set-field", "field", "f", "value", "mine", "digest", field),
                keys.edit("hash", "add", "item", newField),
                keys.create("hash", newField),
                keys.create("string", Map.of("type", "string", "value", "mine")),
                keys.post("rename", "key", "list", "newKey", "string")))
        .allSatisfy(reply -> assertThat(reply.error()).startsWith("409 The"));
    assertThat(redis.query("GET", "string").payload()).isEqualTo("theirs");
    assertThat(redis.query("HGET", "hash", "f").payload()).isEqualTo("theirs");

    keys.edit("list", "delete-list-item", "index", 3, "digest", item).ok();
    assertThat(redis.call("LRANGE", "list", 0, -1)).isEqualTo(RespClient.encode("z", "a", "b"));
  }

  @Test
  void bringsBackNothingThatHasGone() {
    assertThat(
            List.of(
                keys.add("gone", Map.of("type", "hash", "field", "f", "value", "v")),
                keys.add("gone", Map.of("type", "list", "value", "v")),
                keys.add("gone", Map.of("type", "set", "member", "m")),
                keys.add("gone", Map.of("type", "zset", "member", "m", "score", "1")),
                keys.add("gone", entry("*")),
                keys.edit("gone", "set-score", "member", "m", "score", "1"),
                keys.edit("gone", "delete-field", "field", "f"),
                keys.post("read", "key", "gone"),
                keys.post("expire", "key", "gone"),
                keys.post("delete", "key", "gone")))
        .allSatisfy(reply -> assertThat(reply.error()).startsWith("404 There is no such"));
    assertThat(redis.call("DBSIZE")).isEqualTo(":0\r\n");
  }

  @Test
  void cutsWhatIsHugeAndSaysSo() {
    String megabytes = "x".repeat(3 << 20);
    redis.query("SET", "string", "\u00e2\u0082\u00ac".repeat(100_000));
    redis.query("HSET", "hash", "huge", megabytes, "small", "v");
    redis.query("RPUSH", "list", megabytes, megabytes.repeat(3));

    JsonNode string = keys.read("string");
    assertThat(string.at("/value/content").asString()).isEqualTo("€".repeat((256 << 10) / 3));
    assertThat(string.at("/value/isCut").asBoolean()).isTrue();
    assertThat(string.path("digest").isNull()).isTrue();
    assertThat(
            keys.read("hash")
                .path("fields")
                .valueStream()
                .map(field -> field.at("/value/lengthBytes").asInt()))
        .containsExactlyInAnyOrder(3 << 20, 1);
    JsonNode list = keys.read("list");
    assertThat(list.at("/items/0/value/content").asString()).hasSize(16 << 10);
    assertThat(list.at("/items/0/value/isCut").asBoolean()).isTrue();
    assertThat(keys.read("list", "cursor", list.path("next")).isNull()).isTrue();
  }

  @Test
  void refusesBadInputAndChangesNothing() {
    redis.query("RPUSH", "list", "a");

    assertThat(
            List.of(
                keys.post("expire", "key", "list", "ttlMillis", 0),
                keys.post("read", "key", "list", "cursor", "-1"),
                keys.create(
                    "new", Map.of("type", "set", "member", "m"), "ttlMillis", Long.MAX_VALUE),
                keys.create("new", entry("MAXLEN")),
                keys.create("new", Map.of("type", "set")),
                keys.edit("list", "truncate"),
                keys.find("type", "tree")))
        .allSatisfy(reply -> assertThat(reply.error()).startsWith("400 "));
    assertThat(keys.create("new", Map.of("type", "zset", "member", "m", "score", "high")).error())
        .contains("not a valid float");
    assertThat(keys.add("list", Map.of("type", "set", "member", "m")).error())
        .isEqualTo("409 The key holds a list, not a set");
    assertThat(keys.find("cursor", "soon").error()).contains("invalid cursor");
    assertThat(keys.findAll()).containsExactly("list");
  }

  @Test
  void showsARestrictedUserOnlyItsOwnKeys() {
    repeat(500, i -> List.of("SET", "secret:" + i, "hidden"));
    redis.query("MSET", "app:1", "mine", "inbox:1", "hidden");
    redis.query("ACL", "SETUSER", "ann", "on", ">pw", "%R~app:*", "%W~inbox:*", "+@all");
    redis.query("ACL", "SETUSER", "bob", "on", ">pw", "~app:*", "+type", "+@string");
    keys = new KeyClient(console.api().as("ann", "pw"));

    assertThat(keys.findAll()).containsExactly("app:1");
    assertThat(redis.query("ACL", "LOG").elements()).isEmpty();
    assertThat(
            List.of(
                keys.find("pattern", "secret:1"),
                keys.post("read", "key", "secret:1"),
                keys.post("read", "key", "inbox:1"),
                keys.post("rename", "key", "secret:1", "newKey", "inbox:2"),
                keys.post("delete", "key", "app:1"),
                keys.edit(
                    "app:1",
                    "set-string",
                    "value",
                    "",
                    "digest",
                    keys.read("app:1").path("digest"))))
        .allSatisfy(reply -> assertThat(reply.error()).startsWith("403 NOPERM"));

    keys = new KeyClient(console.api().as("bob", "pw"));
    assertThat(keys.find().error()).startsWith("403 NOPERM");
    assertThat(keys.findAll("pattern", "app:1")).containsExactly("app:1");
    assertThat(keys.read("app:1").at("/value/content").asString()).isEqualTo("mine");
    assertThat(keys.create("app:2", Map.of("type", "string", "value", "")).status()).isEqualTo(403);
  }

  @Test
  void reachesEveryShardOfACluster(@TempDir Path home) {
    int port = ServerUnderTest.freePort();
    try (var cluster =
        LocalCluster.start(home, 3, 3, node -> List.of("http-port " + (node == 0 ? port : 0)))) {
      keys = new KeyClient(new ApiClient(port));
      List<String> names = IntStream.range(0, 3).mapToObj(cluster::keyIn).toList();
      for (String key : names) {
        keys.create(key, Map.of("type", "list", "value", "old"), "ttlMillis", 600_000).ok();
        JsonNode digest = keys.read(key).at("/items/0/digest");
        keys.edit(key, "set-list-item", "index", 0, "value", "new", "digest", digest).ok();
        assertThat(cluster.queryOwner(key, "LINDEX", key, 0).payload()).isEqualTo("new");
        assertThat(keys.find("pattern", key).ok().at("/named/memoryBytes").asLong()).isPositive();
      }

      assertThat(keys.findAll()).containsExactlyInAnyOrderElementsOf(names);
      assertThat(keys.post("rename", "key", names.get(0), "newKey", names.get(1)).error())
          .contains("CROSSSLOT");
    }
  }

  private void repeat(int count, IntFunction<List<?>> command) {
    redis.pipeline(IntStream.range(0, count).mapToObj(command).toList());
  }

  private static Object entry(String id) {
    return Map.of(
        "type", "stream", "id", id, "fields", List.of(Map.of("field", "0", "value", "*")));
  }

  private static Map<String, String> binary(String bytes) {
    return Map.of("base64", Base64.getEncoder().encodeToString(bytes.getBytes(ISO_8859_1)));
  }
}
