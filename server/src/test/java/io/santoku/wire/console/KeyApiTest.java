package io.santoku.wire.console;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.cluster.LocalCluster;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class KeyApiTest {
  @AutoClose
  final ConsoleUnderTest console =
      ConsoleUnderTest.start(InstantSource.fixed(Instant.parse("2030-01-01T00:00:00Z")));

  private final RespClient redis = console.redis();
  private ApiClient api = console.api();

  @Test
  void findsEveryMatchInBoundedStretches() {
    repeat(1000, i -> List.of("SET", "user:" + i, "x"));
    redis.query("HSET", "user:[1]", "name", "Ann");
    redis.query("PEXPIRE", "user:[1]", 5000);

    assertThat(find().ok().path("keys").size()).isBetween(100, 400);
    assertThat(findAll()).hasSize(1001).doesNotHaveDuplicates();
    assertThat(findAll("pattern", "user:99?")).hasSize(10);
    assertThat(findAll("type", "hash")).containsExactly("user:[1]");
    assertThat(findAll("database", 1)).isEmpty();
    assertThat(find("pattern", "user:7").ok().path("examinedKeys").asInt()).isOne();

    JsonNode named = find("pattern", "user:[1]").ok().path("named");
    assertThat(named.path("type").asString()).isEqualTo("hash");
    assertThat(named.path("ttlMillis").asLong()).isEqualTo(5000);
    assertThat(named.path("memoryBytes").asLong()).isPositive();
  }

  @Test
  void givesUpOnARarePatternWithACursorForTheRest() {
    redis.query("EVAL", "for i = 1, 230000 do redis.call('SET', i, '') end", 0);

    JsonNode first = find("pattern", "none:*").ok();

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
          assertThat(read(key).path(items).size()).as(key).isBetween(100, 400);
          List<JsonNode> all = allPages(cursor -> read(key, "cursor", cursor), items);
          assertThat(all).as(key).hasSize(700).doesNotHaveDuplicates();
        });
    assertThat(read("hash", "pattern", "f69?").path("fields")).hasSize(10);
  }

  @Test
  void keepsEveryByteAndEveryTtl() {
    String everyByte = new String(IntStream.range(0, 256).toArray(), 0, 256);
    Object key = binary("k\u00ff\r\n");
    create(key, Map.of("type", "string", "value", binary(everyByte)), "ttlMillis", 9000).ok();
    JsonNode string = read(key);
    assertThat(string.at("/value/content/base64").asString())
        .isEqualTo(binary(everyByte).get("base64"));

    edit(key, "set-string", "value", "a\r\nb", "digest", string.path("digest")).ok();
    assertThat(redis.query("GET", "k\u00ff\r\n").payload()).isEqualTo("a\r\nb");
    assertThat(redis.call("PTTL", "k\u00ff\r\n")).isEqualTo(":9000\r\n");

    redis.query("HSETEX", "hash", "PX", 7000, "FIELDS", 1, "f", "old");
    JsonNode digest = read("hash").at("/fields/0/digest");
    edit("hash", "set-field", "field", "f", "value", "new", "digest", digest).ok();
    assertThat(read("hash").at("/fields/0/value/content").asString()).isEqualTo("new");
    assertThat(read("hash").at("/fields/0/ttlMillis").asLong()).isEqualTo(7000);
  }

  @Test
  void overwritesNothingThatTheCallerHasNotSeen() {
    redis.query("RPUSH", "list", "a", "b", "a");
    redis.query("SET", "string", "old");
    redis.query("HSET", "hash", "f", "old");
    JsonNode item = read("list").at("/items/2/digest");
    JsonNode string = read("string").path("digest");
    JsonNode field = read("hash").at("/fields/0/digest");
    redis.query("LPUSH", "list", "z");
    redis.query("SET", "string", "theirs");
    redis.query("HSET", "hash", "f", "theirs");
    Object newField = Map.of("type", "hash", "field", "f", "value", "mine");

    assertThat(
            List.of(
                edit("list", "set-list-item", "index", 2, "value", "mine", "digest", item),
                edit("list", "delete-list-item", "index", 2, "digest", item),
                edit("string", "set-string", "value", "mine", "digest", string),
                edit("hash", "set-field", "field", "f", "value", "mine", "digest", field),
                edit("hash", "add", "item", newField),
                create("hash", newField),
                create("string", Map.of("type", "string", "value", "mine")),
                api.post("/api/keys/rename", "key", "list", "newKey", "string")))
        .allSatisfy(reply -> assertThat(reply.error()).startsWith("409 The"));
    assertThat(redis.query("GET", "string").payload()).isEqualTo("theirs");
    assertThat(redis.query("HGET", "hash", "f").payload()).isEqualTo("theirs");

    edit("list", "delete-list-item", "index", 3, "digest", item).ok();
    assertThat(redis.call("LRANGE", "list", 0, -1)).isEqualTo(RespClient.encode("z", "a", "b"));
  }

  @Test
  void bringsBackNothingThatHasGone() {
    assertThat(
            List.of(
                add("gone", Map.of("type", "hash", "field", "f", "value", "v")),
                add("gone", Map.of("type", "list", "value", "v")),
                add("gone", Map.of("type", "set", "member", "m")),
                add("gone", Map.of("type", "zset", "member", "m", "score", "1")),
                add("gone", entry("*")),
                edit("gone", "set-score", "member", "m", "score", "1"),
                edit("gone", "delete-field", "field", "f"),
                api.post("/api/keys/read", "key", "gone"),
                api.post("/api/keys/expire", "key", "gone"),
                api.post("/api/keys/delete", "key", "gone")))
        .allSatisfy(reply -> assertThat(reply.error()).startsWith("404 There is no such"));
    assertThat(redis.call("DBSIZE")).isEqualTo(":0\r\n");
  }

  @Test
  void cutsWhatIsHugeAndSaysSo() {
    String megabytes = "x".repeat(3 << 20);
    redis.query("SET", "string", "\u00e2\u0082\u00ac".repeat(100_000));
    redis.query("HSET", "hash", "huge", megabytes, "small", "v");
    redis.query("RPUSH", "list", megabytes, megabytes.repeat(3));

    JsonNode string = read("string");
    assertThat(string.at("/value/content").asString()).isEqualTo("€".repeat((256 << 10) / 3));
    assertThat(string.at("/value/isCut").asBoolean()).isTrue();
    assertThat(string.path("digest").isNull()).isTrue();
    assertThat(
            read("hash")
                .path("fields")
                .valueStream()
                .map(field -> field.at("/value/lengthBytes").asInt()))
        .containsExactlyInAnyOrder(3 << 20, 1);
    JsonNode list = read("list");
    assertThat(list.at("/items/0/value/content").asString()).hasSize(16 << 10);
    assertThat(list.at("/items/0/value/isCut").asBoolean()).isTrue();
    assertThat(read("list", "cursor", list.path("next")).isNull()).isTrue();
  }

  @Test
  void refusesBadInputAndChangesNothing() {
    redis.query("RPUSH", "list", "a");

    assertThat(
            List.of(
                api.post("/api/keys/expire", "key", "list", "ttlMillis", 0),
                api.post("/api/keys/read", "key", "list", "cursor", "-1"),
                create("new", Map.of("type", "set", "member", "m"), "ttlMillis", Long.MAX_VALUE),
                create("new", entry("MAXLEN")),
                create("new", Map.of("type", "set")),
                edit("list", "truncate"),
                find("type", "tree")))
        .allSatisfy(reply -> assertThat(reply.error()).startsWith("400 "));
    assertThat(create("new", Map.of("type", "zset", "member", "m", "score", "high")).error())
        .contains("not a valid float");
    assertThat(add("list", Map.of("type", "set", "member", "m")).error())
        .isEqualTo("409 The key holds a list, not a set");
    assertThat(find("cursor", "soon").error()).contains("invalid cursor");
    assertThat(findAll()).containsExactly("list");
  }

  @Test
  void showsARestrictedUserOnlyItsOwnKeys() {
    repeat(500, i -> List.of("SET", "secret:" + i, "hidden"));
    redis.query("MSET", "app:1", "mine", "inbox:1", "hidden");
    redis.query("ACL", "SETUSER", "ann", "on", ">pw", "%R~app:*", "%W~inbox:*", "+@all");
    redis.query("ACL", "SETUSER", "bob", "on", ">pw", "~app:*", "+type", "+@string");
    api = console.api().as("ann", "pw");

    assertThat(findAll()).containsExactly("app:1");
    assertThat(redis.query("ACL", "LOG").elements()).isEmpty();
    assertThat(
            List.of(
                find("pattern", "secret:1"),
                api.post("/api/keys/read", "key", "secret:1"),
                api.post("/api/keys/read", "key", "inbox:1"),
                api.post("/api/keys/rename", "key", "secret:1", "newKey", "inbox:2"),
                api.post("/api/keys/delete", "key", "app:1"),
                edit("app:1", "set-string", "value", "", "digest", read("app:1").path("digest"))))
        .allSatisfy(reply -> assertThat(reply.error()).startsWith("403 NOPERM"));

    api = console.api().as("bob", "pw");
    assertThat(find().error()).startsWith("403 NOPERM");
    assertThat(findAll("pattern", "app:1")).containsExactly("app:1");
    assertThat(read("app:1").at("/value/content").asString()).isEqualTo("mine");
    assertThat(create("app:2", Map.of("type", "string", "value", "")).status()).isEqualTo(403);
  }

  @Test
  void reachesEveryShardOfACluster(@TempDir Path home) {
    try (var cluster = LocalCluster.start(home, 3, 3)) {
      int port = ServerUnderTest.freePort();
      cluster.stop(0);
      cluster.start(0, "http-port " + port);
      cluster.awaitServing();
      api = new ApiClient(port);
      List<String> keys = IntStream.range(0, 3).mapToObj(cluster::keyIn).toList();
      for (String key : keys) {
        create(key, Map.of("type", "list", "value", "old"), "ttlMillis", 600_000).ok();
        JsonNode digest = read(key).at("/items/0/digest");
        edit(key, "set-list-item", "index", 0, "value", "new", "digest", digest).ok();
        assertThat(cluster.queryOwner(key, "LINDEX", key, 0).payload()).isEqualTo("new");
        assertThat(find("pattern", key).ok().at("/named/memoryBytes").asLong()).isPositive();
      }

      assertThat(findAll()).containsExactlyInAnyOrderElementsOf(keys);
      assertThat(api.post("/api/keys/rename", "key", keys.get(0), "newKey", keys.get(1)).error())
          .contains("CROSSSLOT");
    }
  }

  private void repeat(int count, IntFunction<List<?>> command) {
    redis.pipeline(IntStream.range(0, count).mapToObj(command).toList());
  }

  private ApiClient.Reply find(Object... query) {
    return api.post("/api/keys/find", query);
  }

  private List<String> findAll(Object... query) {
    return allPages(cursor -> find(and(query, "cursor", cursor)).ok(), "keys").stream()
        .map(found -> found.path("key").asString())
        .toList();
  }

  private JsonNode read(Object key, Object... more) {
    return api.post("/api/keys/read", and(more, "key", key)).ok().path("value");
  }

  private ApiClient.Reply create(Object key, Object item, Object... more) {
    return api.post("/api/keys/create", and(more, "key", key, "item", item));
  }

  private ApiClient.Reply add(Object key, Object item) {
    return edit(key, "add", "item", item);
  }

  private ApiClient.Reply edit(Object key, String type, Object... namesAndValues) {
    var edit = new HashMap<Object, Object>(Map.of("type", type));
    for (int i = 0; i < namesAndValues.length; i += 2) {
      edit.put(namesAndValues[i], namesAndValues[i + 1]);
    }
    return api.post("/api/keys/edit", "key", key, "edit", edit);
  }

  private static List<JsonNode> allPages(Function<String, JsonNode> pageAt, String items) {
    var all = new ArrayList<JsonNode>();
    String cursor = null;
    do {
      JsonNode page = pageAt.apply(cursor);
      page.path(items).forEach(all::add);
      cursor = page.path("next").stringValue(null);
    } while (cursor != null);
    return all;
  }

  private static Object[] and(Object[] some, Object... others) {
    return Stream.of(some, others).flatMap(Stream::of).toArray();
  }

  private static Object entry(String id) {
    return Map.of(
        "type", "stream", "id", id, "fields", List.of(Map.of("field", "0", "value", "*")));
  }

  private static Map<String, String> binary(String bytes) {
    return Map.of("base64", Base64.getEncoder().encodeToString(bytes.getBytes(ISO_8859_1)));
  }
}
