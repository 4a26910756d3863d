package io.santoku.soak;

import io.santoku.wire.Identity;
import io.santoku.wire.MemcachedSocket;
import io.santoku.wire.RespClient;
import io.santoku.wire.console.ApiClient;
import io.santoku.wire.tarantool.IprotoSocket;
import java.nio.file.Path;
import java.util.Random;
import javax.net.ssl.SSLContext;

/// The ways into a server on loopback. Each call makes a connection, for the caller to close.
record Doors(
    int redisPort,
    int tlsPort,
    int memcachedPort,
    int tarantoolPort,
    int httpPort,
    Path unixSocket,
    SSLContext tls) {
  RespClient redis() {
    return RespClient.connect(redisPort);
  }

  RespClient redis(int database) {
    RespClient client = redis();
    Actor.run(client, "SELECT", database);
    return client;
  }

  /// Mostly TCP, as a handshake costs more than the rest of a round.
  RespClient redisByAnyRoute(Random random) {
    return switch (random.nextInt(8)) {
      case 0 -> RespClient.over(Identity.socket(tls, tlsPort));
      case 1, 2 -> RespClient.connect(unixSocket);
      default -> redis();
    };
  }

  MemcachedSocket memcached() {
    return new MemcachedSocket(memcachedPort);
  }

  IprotoSocket tarantool() {
    return new IprotoSocket(tarantoolPort);
  }

  ApiClient console() {
    return new ApiClient(httpPort);
  }
}
