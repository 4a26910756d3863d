package io.santoku.wire.console;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.MemcachedSocket;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ClientsApiTest {
  private final int memcachedPort = ServerUnderTest.freePort();
  private final int tarantoolPort = ServerUnderTest.freePort();

  @AutoClose
  final ConsoleUnderTest console =
      ConsoleUnderTest.start("memcached-port " + memcachedPort, "tarantool-port " + tarantoolPort);

  private final ApiClient api = console.api();
  private final RespClient redis = console.redis();

  @Test
  void listsAndDisconnectsClientsOfEveryProtocol() throws IOException {
    try (var memcached = new MemcachedSocket(memcachedPort);
        var tarantool = new Socket(InetAddress.getLoopbackAddress(), tarantoolPort)) {
      redis.call("CLIENT", "SETNAME", "a=b");
      memcached.call("version");
      assertThat(tarantool.getInputStream().readNBytes(128)).hasSize(128);

      JsonNode clients = list("order", "protocol").path("clients");
      assertThat(clients.findValuesAsString("protocol"))
          .containsExactly("memcached", "redis", "tarantool");
      assertThat(clients.findValuesAsString("name")).containsExactly("", "a=b", "");

      long id = clients.at("/0/id").asLong();
      api.post("/api/clients/disconnect", "id", id).ok();
      assertThat(memcached.isClosedNext()).isTrue();
      eventually(
          () -> assertThat(api.post("/api/clients/disconnect", "id", id).status()).isEqualTo(404));
    }
  }

  @Test
  void filtersAndSortsAllClientsBeforeItCutsTheListShort() {
    IntStream.range(0, 210)
        .forEach(i -> console.server().connect().call("CLIENT", "SETNAME", "Web-" + i));

    JsonNode newest = list("filter", "wEB-", "order", "id", "isDescending", true);

    assertThat(newest.path("matching").asInt()).isEqualTo(210);
    assertThat(newest.at("/protocols/0/clients").asInt()).isEqualTo(211);
    assertThat(newest.findValuesAsString("name")).hasSize(200).startsWith("Web-209", "Web-208");
    assertThat(list("filter", "web-209").path("clients")).hasSize(1);
    assertThat(api.post("/api/clients", "order", "luck").status()).isEqualTo(400);
  }

  @Test
  void showsSetsAndResetsTheSlowLog() {
    api.post("/api/slow-log/threshold", "micros", 0).ok();
    redis.call("SET", "k", new byte[] {(byte) 0xff, 0});
    api.post("/api/slow-log/threshold", "micros", -1).ok();

    JsonNode log = api.get("/api/slow-log").ok();
    assertThat(log.path("thresholdMicros").asInt()).isEqualTo(-1);
    assertThat(log.findValues("arguments").toString())
        .contains("[\"SET\",\"k\",{\"base64\":\"/wA=\"}]");
    assertThat(api.post("/api/slow-log/threshold", "micros", -2).error()).startsWith("409 ERR");

    api.post("/api/slow-log/reset").ok();
    assertThat(api.get("/api/slow-log").ok().path("entries")).isEmpty();
  }

  @Test
  void obeysTheUsersRights() {
    redis.call("ACL", "SETUSER", "reader", "on", ">pw", "+slowlog|get");
    ApiClient reader = api.as("reader", "pw");

    assertThat(reader.get("/api/slow-log").ok().path("thresholdMicros").isNull()).isTrue();
    assertThat(
            List.of(
                reader.post("/api/clients"),
                reader.post("/api/clients/disconnect", "id", 1),
                reader.post("/api/slow-log/threshold", "micros", 0),
                reader.post("/api/slow-log/reset")))
        .allSatisfy(reply -> assertThat(reply.error()).startsWith("403 NOPERM"));
  }

  private JsonNode list(Object... query) {
    return api.post("/api/clients", query).ok();
  }
}
