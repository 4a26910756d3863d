package io.santoku.wire.console;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.ManualClock;
import io.santoku.wire.RespClient;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RankingApiTest {
  private static final String BIGGEST = "/api/biggest-keys";

  private final ManualClock clock = new ManualClock();
  @AutoClose final ConsoleUnderTest console = ConsoleUnderTest.start(clock);
  private final ApiClient api = console.api();
  private final RespClient redis = console.redis();

  @Test
  void theStepsOfAScanCoverEveryKey() {
    redis.call("SELECT", 2);
    redis.pipeline(IntStream.range(0, 2000).mapToObj(i -> List.of("SET", "k" + i, "v")).toList());

    long keys = 0;
    int steps = 0;
    String cursor = "0";
    do {
      JsonNode step = api.post(BIGGEST, "database", 2, "cursor", cursor, "count", 500).ok();
      assertThat(step.path("databaseKeys").asInt(0)).isEqualTo(steps++ == 0 ? 2000 : 0);
      assertThat(step.path("biggest")).hasSizeLessThanOrEqualTo(25);
      keys += step.at("/totals/0/keys").asLong(0);
      cursor = step.path("cursor").asString();
    } while (!cursor.equals("0"));

    assertThat(keys).isEqualTo(2000);
    assertThat(steps).isGreaterThan(2);
  }

  @Test
  void ranksKeysByMemoryWithoutUsingThem() {
    redis.pipeline(
        IntStream.range(0, 2000).mapToObj(i -> List.of("HSET", "hash", i, "value")).toList());
    redis.call("SET", new byte[] {(byte) 0xff}, "v".repeat(1000));
    redis.call("RPUSH", "list", "a", "b");
    clock.advance(Duration.ofSeconds(100));
    eventually(() -> assertThat(redis.query("OBJECT", "IDLETIME", "list").asLong()).isPositive());

    JsonNode biggest = api.post(BIGGEST, "cursor", "0", "count", 10_000).ok().path("biggest");

    assertThat(biggest.findValuesAsString("type")).containsExactly("hash", "string", "list");
    assertThat(biggest.findValuesAsString("length")).containsExactly("2000", "1000", "2");
    assertThat(biggest.at("/1/key/base64").asString()).isEqualTo("/w==");
    assertThat(biggest.at("/0/bytes").asLong())
        .isEqualTo(redis.query("MEMORY", "USAGE", "hash").asLong());
    assertThat(redis.query("OBJECT", "IDLETIME", "hash").asLong()).isEqualTo(100);
    assertThat(redis.query("OBJECT", "IDLETIME", "list").asLong()).isEqualTo(100);
  }

  @Test
  void countsTheHottestKeysUntilItIsStopped() {
    assertThat(api.get("/api/hottest-keys").ok().path("latest").isNull()).isTrue();
    api.post("/api/hottest-keys/start", "seconds", 60).ok();
    redis.call("MGET", "cool", new byte[] {(byte) 0xff}, new byte[] {(byte) 0xff});
    clock.advance(Duration.ofSeconds(1));
    assertThat(api.get("/api/hottest-keys").ok().at("/latest/remainingMillis").asInt())
        .isEqualTo(59_000);

    api.post("/api/hottest-keys/stop").ok();
    redis.call("GET", "late");

    JsonNode count = api.get("/api/hottest-keys").ok().path("latest");
    assertThat(count.path("remainingMillis").asInt()).isZero();
    assertThat(count.path("keys").findValuesAsString("uses")).containsExactly("2", "1");
    assertThat(count.at("/keys/0/key/base64").asString()).isEqualTo("/w==");
  }

  @Test
  void aUserLearnsOnlyAboutItsOwnKeys() {
    redis.call("MSET", "app:a", "1", "secret", "2");
    redis.call("ACL", "SETUSER", "app", "on", ">pw", "+@read", "+keyheat|get", "~app:*");
    ApiClient app = api.as("app", "pw");

    assertThat(app.post(BIGGEST, "cursor", "0", "count", 10_000).error())
        .isEqualTo("403 NOPERM No permissions to access a key");
    JsonNode own = app.post(BIGGEST, "cursor", "0", "count", 10_000, "match", "app:*").ok();
    assertThat(own.findValuesAsString("key")).containsExactly("app:a");
    assertThat(own.at("/biggest/0/length").isNull()).as("without NO-TOUCH").isTrue();
    assertThat(app.get("/api/hottest-keys").status()).isEqualTo(403);
    assertThat(app.post("/api/hottest-keys/start", "seconds", 1).status()).isEqualTo(403);
  }

  @Test
  void refusesBadInput() {
    assertThat(api.post(BIGGEST, "cursor", "0", "count", 10_001).status()).isEqualTo(400);
    assertThat(api.post(BIGGEST, "cursor", "x", "count", 1).error()).contains("invalid cursor");
    assertThat(api.post("/api/hottest-keys/start", "seconds", 0).error()).contains("1 to 600");
  }
}
