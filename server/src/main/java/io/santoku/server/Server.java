package io.santoku.server;

import static io.santoku.server.config.SettingCatalog.DATABASES;
import static io.santoku.server.config.SettingCatalog.EVENT_LOOPS;
import static io.santoku.server.config.SettingCatalog.PORT;
import static io.santoku.server.config.SettingCatalog.PROTO_MAX_BULK_LEN;
import static io.santoku.server.config.SettingCatalog.TRANSPORT;
import static java.lang.System.Logger.Level.DEBUG;

import io.santoku.engine.Engine;
import io.santoku.engine.Entry;
import io.santoku.engine.Store;
import io.santoku.network.Network;
import io.santoku.network.Transport;
import io.santoku.redis.RedisDoor;
import io.santoku.redis.command.Configuration;
import io.santoku.redis.command.Host;
import io.santoku.server.config.Settings;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/// A running server: the engine, the network and the doors, wired to one set of settings.
public final class Server implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Server.class.getName());

  private final Settings settings;
  private final Engine engine;
  private final Network network;
  private final CountDownLatch stopped = new CountDownLatch(1);
  private List<String> addresses = List.of();
  private volatile int maxBulkBytes;

  private Server(Settings settings, Engine engine, Network network) {
    this.settings = settings;
    this.engine = engine;
    this.network = network;
  }

  /// With `anyPort`, the system picks the TCP port, whatever the settings say.
  public static Server start(Settings settings, InstantSource clock, boolean anyPort)
      throws IOException {
    settings.startupNotes().logTo(LOG);
    var engine = new Engine(clock);
    Store store = engine.openStore(settings.get(DATABASES), null);
    Server server;
    try {
      server = new Server(settings, engine, startNetwork(settings, store));
    } catch (IOException | RuntimeException failure) {
      engine.close();
      throw failure;
    }
    try {
      server.openDoors(store, anyPort);
    } catch (IOException | RuntimeException failure) {
      server.close();
      throw failure;
    }
    return server;
  }

  public int port() {
    return settings.get(PORT);
  }

  /// Where Redis clients can connect.
  List<String> addresses() {
    return addresses;
  }

  Network network() {
    return network;
  }

  /// Returns when the server has been closed, by anyone.
  void awaitStop() throws InterruptedException {
    stopped.await();
  }

  @Override
  public synchronized void close() {
    if (stopped.getCount() == 0) {
      return;
    }
    try (engine) {
      network.close();
    } finally {
      stopped.countDown();
    }
  }

  private void openDoors(Store store, boolean anyPort) throws IOException {
    LiveSettings.apply(settings, store, network);
    settings.follow(
        PROTO_MAX_BULK_LEN, bytes -> maxBulkBytes = (int) Math.min(bytes, Entry.MAX_STRING_BYTES));
    var door = new RedisDoor(new RedisHost(), engine, store, network);
    addresses = Listening.open(settings, network.listeners(), door, anyPort);
  }

  private static Network startNetwork(Settings settings, Store store) throws IOException {
    int configured = settings.get(EVENT_LOOPS);
    int loops = configured == 0 ? Runtime.getRuntime().availableProcessors() : configured;
    String wanted = settings.get(TRANSPORT);
    var candidates =
        wanted.equals("auto") ? List.of(Transport.values()) : List.of(Transport.named(wanted));
    var failure = new IOException("The transport " + wanted + " does not work on this system");
    for (Transport transport : candidates) {
      try {
        if (transport.isAvailable()) {
          return new Network(store, transport, loops, LiveSettings.clientLimits(settings));
        }
      } catch (RuntimeException refused) {
        // A kernel that has io_uring may still deny its rings, as under a limit on locked memory.
        LOG.log(DEBUG, "Cannot use " + transport.label(), refused);
        failure.addSuppressed(refused);
      }
    }
    throw failure;
  }

  private final class RedisHost implements Host {
    @Override
    public String version() {
      return Version.NUMBER;
    }

    @Override
    public int port() {
      return Server.this.port();
    }

    @Override
    public Configuration configuration() {
      return settings.asConfiguration();
    }

    @Override
    public int maxBulkBytes() {
      return maxBulkBytes;
    }

    @Override
    public void shutDown() {
      new Thread(Server.this::close, "santoku-shutdown").start();
    }
  }
}
