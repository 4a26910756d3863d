package io.santoku.wire.access;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.tarantool.IprotoSocket;

/// Those of one node.
record Ports(int redis, int memcached, int tarantool, int http) {
  static Ports of(ServerUnderTest server) {
    // A member opens this one when its application has started.
    eventually(() ->
        assertThatNoException().isThrownBy(() -> new IprotoSocket(server.tarantoolPort()).close()));
    return new Ports(
        server.port(), server.memcachedPort(), server.tarantoolPort(), server.httpPort());
  }

  Ports withRedis(int port) {
    return new Ports(port, memcached, tarantool, http);
  }
}
