package io.santoku.wire.console;

import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.time.InstantSource;
import java.util.List;

/// A server with its HTTP port open, and a client for that and for the Redis port.
record ConsoleUnderTest(ServerUnderTest server, ApiClient api, RespClient redis)
    implements AutoCloseable {
  /// Each setting is a name, a space and a value.
  static ConsoleUnderTest start(String... settings) {
    return start(InstantSource.system(), settings);
  }

  static ConsoleUnderTest start(InstantSource clock, String... settings) {
    ServerUnderTest server = ServerUnderTest.startWithConsole(clock, List.of(settings));
    return new ConsoleUnderTest(server, new ApiClient(server.httpPort()), server.connect());
  }

  int port() {
    return server.httpPort();
  }

  @Override
  public void close() {
    server.close();
  }
}
