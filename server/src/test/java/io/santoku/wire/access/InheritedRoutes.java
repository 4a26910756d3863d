package io.santoku.wire.access;

import static io.santoku.wire.access.DataRoute.Target.KEYS;
import static io.santoku.wire.access.DataRoute.Target.SPACES;
import static io.santoku.wire.access.DataRoute.reads;
import static io.santoku.wire.access.Vault.KEY;
import static io.santoku.wire.access.Vault.SAFE_ID;
import static io.santoku.wire.access.Vault.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.MemcachedSocket;
import io.santoku.wire.MemcachedSocket.Packet;
import io.santoku.wire.RespClient;
import io.santoku.wire.tarantool.IprotoSocket;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/// The owner uses a connection first, so that a router has sessions of the owner's, and then the
/// visitor takes it over.
final class InheritedRoutes {
  private static final Packet GET = Packet.of(0x00, "", KEY, "");

  private InheritedRoutes() {}

  static Stream<DataRoute> all() {
    return Stream.of(
        reads(KEYS, "GET after the owner's", InheritedRoutes::redis),
        reads(KEYS, "Memcached get after the owner's", InheritedRoutes::memcached),
        reads(
            SPACES,
            "Tarantool SELECT after the owner's",
            visit -> tarantool(visit, client -> client.select(SAFE_ID, "s"))),
        reads(
            KEYS,
            "Tarantool CALL after the owner's",
            visit -> tarantool(visit, client -> client.call("command", "GET", KEY))),
        reads(SPACES, "Tarantool EXECUTE of what the owner prepared", InheritedRoutes::prepared));
  }

  private static String redis(Visit visit) {
    try (RespClient client = visit.as(Visitor.OWNER).connectRedis()) {
      assertThat(client.call("GET", KEY)).contains(SECRET);
      if (visit.logsIn()) {
        client.call("AUTH", visit.visitor().userName(), Visitor.PASSWORD);
      } else {
        client.call("RESET");
      }
      return client.call("GET", KEY);
    }
  }

  private static String memcached(Visit visit) {
    if (!visit.logsIn()) {
      return visit.memcached(GET); // The protocol has no way to log out.
    }
    try (var client = new MemcachedSocket(visit.ports().memcached())) {
      visit.as(Visitor.OWNER).logIn(client);
      assertThat(client.call(GET).value()).isEqualTo(SECRET);
      visit.logIn(client);
      return client.call(GET).toString();
    }
  }

  private static String tarantool(
      Visit visit, Function<IprotoSocket, IprotoSocket.Answer> request) {
    return visit
        .as(Visitor.OWNER)
        .tarantool(client -> {
          assertThat(request.apply(client).shown()).contains(SECRET);
          takeOver(visit, client);
          return request.apply(client);
        });
  }

  private static String prepared(Visit visit) {
    return visit
        .as(Visitor.OWNER)
        .tarantool(client -> {
          Object id =
              client
                  .ask(IprotoSocket.PREPARE, Map.of(0x40, "SELECT v FROM safe WHERE id = 's'"))
                  .body()
                  .get(0x43L);
          takeOver(visit, client);
          return client.execute(id);
        });
  }

  private static void takeOver(Visit visit, IprotoSocket client) {
    IprotoSocket.Answer answer =
        visit.logsIn()
            ? client.logIn(visit.visitor().userName(), Visitor.PASSWORD)
            : client.logIn("guest", "");
    assertThat(answer.error()).isNull();
  }
}
