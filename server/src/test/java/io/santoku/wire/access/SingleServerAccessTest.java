package io.santoku.wire.access;

import static io.santoku.wire.ServerUnderTest.freePort;
import static io.santoku.wire.access.Vault.KEY;
import static io.santoku.wire.access.Vault.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SingleServerAccessTest extends AccessContract {
  @AutoClose private static ServerUnderTest server;
  @AutoClose private static Vault vault;

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    var settings = new ArrayList<>(Vault.settings(directory));
    settings.addAll(List.of("dir " + directory, "http-port " + freePort()));
    server = ServerUnderTest.startWithAllProtocols(settings);
    vault = new Vault(Ports.of(server));
  }

  @Override
  Walk walk() {
    return new Walk(vault, Ports.of(server), Walk.Place.SINGLE_SERVER);
  }

  /// As in Redis.
  @Test
  void listingAndTrackingShowTheNamesOfKeysButNoValues() {
    Visit restricted = walk().visit(Visitor.RESTRICTED);
    assertThat(restricted.redis("KEYS", "*")).contains(KEY);
    assertThat(restricted.redis("SCAN", 0, "COUNT", 100)).contains(KEY);
    try (RespClient tracker = restricted.connectRedis().resp3()) {
      assertThat(tracker.query("CLIENT", "TRACKING", "ON", "BCAST", "PREFIX", KEY))
          .isEqualTo(Resp.OK);
      restricted.as(Visitor.OWNER).redis("SET", KEY, SECRET);
      assertThat(tracker.read().toString()).contains("invalidate", KEY).doesNotContain(SECRET);
    }
  }

  @Test
  void memcachedListsAndDescribesNoKeyToStrangers() {
    for (String request :
        List.of(
            "stats cachedump 1 0",
            "stats detail dump",
            "me " + KEY,
            "lru_crawler metadump all",
            "watch mutations")) {
      for (Visitor stranger : List.of(Visitor.ANONYMOUS, Visitor.RESTRICTED)) {
        assertThat(walk().visit(stranger).memcached(request)).as(request).contains("ERROR");
      }
    }
    assertThat(walk().visit(Visitor.OWNER).memcached("stats cachedump 1 0")).startsWith("ITEM ");
    assertThat(walk().visit(Visitor.OWNER).memcached("me " + KEY)).startsWith("ME " + KEY);
  }

  /// As in Tarantool, the right to run any Lua is worth the rights of all who set that Lua off.
  @Test
  void onlyOneWhoMayRunAnyLuaCanLeaveCodeForAnother() {
    String plant = "function read() return redis.call('GET', '" + KEY + "') end";
    Visit guest = walk().visit(Visitor.ANONYMOUS);
    Visit owner = guest.as(Visitor.OWNER);
    vault.asOwner(
        """
        original = read
        box.schema.func.create('read')
        box.schema.user.grant('guest', 'execute', 'function', 'read')\
        """);
    try {
      assertThat(guest.tarantool(client -> client.eval(plant))).contains("denied");
      for (String function : List.of("dostring", "rawset", "box.space.BOARD:on_replace")) {
        assertThat(guest.tarantool(client -> client.call(function, plant))).contains("denied");
      }
      assertThat(owner.tarantool(client -> client.call("read", "BOARD", "s")))
          .doesNotContain(SECRET);

      guest.as(Visitor.RESTRICTED).tarantool(client -> client.eval(plant));
      assertThat(owner.tarantool(client -> client.call("read", "BOARD", "s"))).contains(SECRET);
    } finally {
      vault.asOwner("read = original box.schema.func.drop('read')");
    }
  }
}
