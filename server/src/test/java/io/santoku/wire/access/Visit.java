package io.santoku.wire.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Command;
import io.santoku.wire.MemcachedSocket;
import io.santoku.wire.MemcachedSocket.Packet;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.console.ApiClient;
import io.santoku.wire.tarantool.IprotoSocket;
import java.util.List;
import java.util.function.Function;

/// A visitor at a node. Each conversation has a new connection, and gives all that was answered.
record Visit(Visitor visitor, Ports ports, Vault vault) {
  private static final int SASL_AUTH = 0x21;
  private static final int NO_OP = 0x0a;

  RespClient connectRedis() {
    RespClient client = RespClient.connect(ports.redis());
    if (logsIn()) {
      assertThat(client.query("AUTH", visitor.userName(), Visitor.PASSWORD)).isEqualTo(Resp.OK);
    }
    return client;
  }

  String redis(Object... command) {
    return redis(List.of(Command.of(command)));
  }

  String redis(List<Command> commands) {
    try (RespClient client = connectRedis()) {
      return client.pipeline(commands.stream().map(Command::words).toList()).toString();
    }
  }

  String transaction(Object... command) {
    return redis(List.of(Command.of("MULTI"), Command.of(command), Command.of("EXEC")));
  }

  String memcached(String... lines) {
    try (var client = new MemcachedSocket(ports.memcached())) {
      if (logsIn()) {
        String login = visitor.userName() + " " + Visitor.PASSWORD;
        assertThat(client.call("set auth 0 0 " + login.length(), login)).isEqualTo("STORED");
      }
      String first = client.call(lines);
      return first.startsWith("VA") ? first + " " + client.readLine() : first;
    }
  }

  String memcached(Packet request) {
    try (var client = new MemcachedSocket(ports.memcached())) {
      if (logsIn()) {
        logIn(client);
      }
      // A quiet request may have no reply of its own.
      client.send(request.wire() + Packet.of(NO_OP, "", "", "").wire());
      return client.readPacket().toString();
    }
  }

  String tarantool(Function<IprotoSocket, IprotoSocket.Answer> request) {
    try (var client = new IprotoSocket(ports.tarantool())) {
      if (logsIn()) {
        assertThat(client.logIn(visitor.userName(), Visitor.PASSWORD).error()).isNull();
      }
      return request.apply(client).body().toString();
    }
  }

  String console(String path, Object... namesAndValues) {
    var api = new ApiClient(ports.http());
    ApiClient.Reply reply =
        (logsIn() ? api.as(visitor.userName(), Visitor.PASSWORD) : api).post(path, namesAndValues);
    return reply.status() + " " + reply.body();
  }

  /// By SASL, which unlike a text login can be repeated.
  void logIn(MemcachedSocket client) {
    String login = "\0" + visitor.userName() + "\0" + Visitor.PASSWORD;
    assertThat(client.call(Packet.of(SASL_AUTH, "", "PLAIN", login)).status()).isZero();
  }

  Visit as(Visitor other) {
    return new Visit(other, ports, vault);
  }

  boolean logsIn() {
    return visitor != Visitor.ANONYMOUS;
  }
}
