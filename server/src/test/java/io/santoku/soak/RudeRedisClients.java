package io.santoku.soak;

import io.santoku.wire.RespClient;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/// Redis clients that get into some state, and then vanish without reading their replies.
record RudeRedisClients(Doors doors) implements Actor {
  private static final String SLOW_SCRIPT =
      "redis.call('incr', KEYS[1]) for i = 1, 3e5 do end return redis.call('del', KEYS[1])";
  private static final String SLOW_QUERY =
      "WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 5000)"
          + " SELECT i FROM n ORDER BY i DESC";

  @Override
  public void act(Random random) {
    for (String requests : lastWords(Actor.newName(random))) {
      try (RespClient client = doors.redisByAnyRoute(random)) {
        Actor.run(client, "HELLO", 2 + random.nextInt(2));
        client.sendRaw(requests);
        // Either the server has had time to act on them, or it learns of both at once.
        if (random.nextBoolean()) {
          client.staysSilentFor(Duration.ofMillis(2));
        }
      }
    }
    if (random.nextInt(10) == 0) {
      try (RespClient replica = doors.redis()) {
        replica.send("PSYNC", "?", -1);
        replica.staysSilentFor(Duration.ofMillis(random.nextInt(20)));
      }
    }
  }

  private static List<String> lastWords(String name) {
    String large = "x".repeat(100_000);
    return List.of(
        RespClient.encode("SET", name, large).substring(0, large.length() / 2),
        "*3\r\n$3\r\nSET\r\n$",
        "*1\r\n" + name + "\r\n",
        RespClient.encode("SET", "unread", large) + RespClient.encode("GET", "unread").repeat(50),
        lines(name, "BLPOP % %2 0", "PING"),
        lines(name, "BLMOVE % %2 LEFT RIGHT 600"),
        lines(name, "XREAD BLOCK 0 STREAMS % $"),
        lines(name, "SET awaited %", "WAIT 9 0"),
        lines(name, "SUBSCRIBE % %2", "PSUBSCRIBE %* __key*", "SSUBSCRIBE %"),
        lines(name, "CLIENT TRACKING ON", "MGET % %2"),
        lines(name, "CLIENT TRACKING ON BCAST PREFIX %"),
        lines(name, "CLIENT SETNAME %", "MONITOR"),
        lines(name, "WATCH % %2", "MULTI") + RespClient.encode("SET", name, large),
        RespClient.encode("EVAL", SLOW_SCRIPT, 1, name).repeat(2),
        RespClient.encode("SQL", SLOW_QUERY));
  }

  /// Inline commands, with the name for each `%`.
  private static String lines(String name, String... commands) {
    return String.join("\r\n", commands).replace("%", name) + "\r\n";
  }
}
