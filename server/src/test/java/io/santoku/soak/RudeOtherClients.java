package io.santoku.soak;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.wire.MemcachedSocket;
import io.santoku.wire.MemcachedSocket.Packet;
import io.santoku.wire.tarantool.IprotoSocket;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/// Clients of the other doors that vanish half way through a request, or before its reply.
record RudeOtherClients(Doors doors) implements Actor {
  private static final int BINARY_SET = 0x01;
  private static final String LARGE = "x".repeat(100_000);
  private static final List<String> UNFINISHED_LUA =
      List.of(
          "box.begin() add_event(...) for i = 1, 3e5 do end box.commit()",
          "box.begin() add_event(...) require('fiber').sleep(0.05) box.commit()",
          "box.begin() add_event(...)",
          "box.session.storage.kept = string.rep(..., 1000) require('fiber').channel():get(0.2)",
          "box.prepare(('SELECT 1 AS %s'):format(...)) return string.rep(..., 1e5)");

  @Override
  public void act(Random random) throws IOException {
    String name = Actor.newName(random);
    leaveMemcached(name);
    leaveTarantool(random);
    String host = " HTTP/1.1\r\nHost: 127.0.0.1\r\n";
    sendAndLeave(doors.httpPort(), ("GET /api/commands/hints" + host + "\r\n").repeat(2));
    sendAndLeave(
        doors.httpPort(),
        "POST /api/sql"
            + host
            + "Content-Type: application/json\r\nContent-Length: 90000\r\n\r\n{");
    sendAndLeave(doors.httpPort(), "GET /metr");
    // The start of a handshake.
    sendAndLeave(doors.tlsPort(), "\026\003\001\002\000\001");
  }

  private void leaveMemcached(String name) throws IOException {
    int port = doors.memcachedPort();
    String set = "set " + name + " 0 0 " + LARGE.length() + "\r\n" + LARGE + "\r\n";
    String binarySet = Packet.of(BINARY_SET, MemcachedSocket.ints(0, 0), name, LARGE).wire();
    sendAndLeave(port, set.substring(0, LARGE.length() / 2));
    sendAndLeave(port, binarySet.substring(0, LARGE.length() / 2));
    sendAndLeave(port, set + ("get " + name + "\r\n").repeat(50));
  }

  private void leaveTarantool(Random random) {
    for (String lua : UNFINISHED_LUA) {
      try (IprotoSocket client = doors.tarantool()) {
        client.eval("return").data();
        client.sendRaw(
            client.next(IprotoSocket.EVAL, IprotoSocket.evaluating(lua, Actor.newName(random))));
      }
    }
    try (IprotoSocket client = doors.tarantool()) {
      byte[] request = client.next(IprotoSocket.EXECUTE, IprotoSocket.executing("SELECT ?", LARGE));
      client.sendRaw(request, Arrays.copyOf(request, request.length / 2));
    }
  }

  private static void sendAndLeave(int port, String bytes) throws IOException {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
    }
  }
}
