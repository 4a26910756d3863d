package io.santoku.server;

import io.santoku.engine.Store;
import io.santoku.network.Door;
import io.santoku.network.Worker;
import java.time.InstantSource;
import java.util.UUID;

/// A server with one event loop and no data directory, whose doors a test may use without sockets.
public final class OpenedServer implements AutoCloseable {
  private final Server server;

  /// @param settings lines of a configuration file
  public OpenedServer(InstantSource clock, String... settings) {
    var setup = new EmbeddedSetup();
    setup.set("event-loops", "1");
    for (String line : settings) {
      setup.setLine("settings", line);
    }
    server = setup.start(clock);
  }

  public Worker loop() {
    return server.network().worker(0);
  }

  public Store store() {
    return server.parts().persistence().store();
  }

  public Door redis() {
    return server.parts().redis();
  }

  public Door memcached() {
    return server.parts().memcached();
  }

  /// The server must have an `app`.
  public Door tarantool() {
    return server.tarantool().newDoor(server.parts().redis(), new UUID(0, 0).toString());
  }

  @Override
  public void close() {
    server.close();
  }
}
