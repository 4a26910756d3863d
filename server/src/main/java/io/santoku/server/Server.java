package io.santoku.server;

import static io.santoku.server.config.SettingCatalog.PORT;
import static io.santoku.server.config.SettingCatalog.PROTO_MAX_BULK_LEN;
import static io.santoku.server.config.SettingCatalog.SHUTDOWN_ON_SIGTERM;
import static io.santoku.server.config.TlsSettings.TLS_PORT;
import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.INFO;

import io.santoku.engine.Engine;
import io.santoku.engine.Entry;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.durability.Failures;
import io.santoku.engine.durability.Persistence;
import io.santoku.engine.durability.ShutdownMode;
import io.santoku.memcached.MemcachedDoor;
import io.santoku.network.Door;
import io.santoku.network.Network;
import io.santoku.network.routing.Routing;
import io.santoku.redis.RedisDoor;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.Configuration;
import io.santoku.redis.command.Host;
import io.santoku.redis.command.ReplicaOf;
import io.santoku.redis.command.ReplicaSetControl;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.server.config.ClusterSettings;
import io.santoku.server.config.HttpSettings;
import io.santoku.server.config.MemcachedSettings;
import io.santoku.server.config.Setting;
import io.santoku.server.config.Settings;
import io.santoku.server.config.TarantoolSettings;
import io.santoku.server.migration.ReplicaOfService;
import io.santoku.sql.run.Authority;
import io.santoku.sql.run.SqlService;
import io.santoku.tarantool.ShardGateway;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A running server: the engine, the network and the doors, wired to one set of settings.
public final class Server implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Server.class.getName());

  private final Settings settings;
  private final Engine engine;
  private final Persistence durability;
  private final boolean hasDirectory;
  private final @Nullable SetService set;
  private final @Nullable ClusterService cluster;
  private final Network network;
  private final LazySpaces spaces;
  private final RedisDoor door;
  private final MemcachedDoor memcachedDoor;
  private final ReplicaOfService replicaOf;
  private final CountDownLatch stopped = new CountDownLatch(1);
  private @Nullable TarantoolService tarantool;
  private @Nullable ConsoleService console;
  private volatile boolean awaitsApplication;
  private volatile boolean hasFailed;
  private String addresses = "";
  private volatile int maxBulkBytes;
  private @Nullable IOException failureToSave;

  private Server(
      Settings settings,
      CommandTable commands,
      StoredData data,
      Network network,
      boolean hasDirectory)
      throws IOException {
    this.settings = settings;
    this.engine = data.engine();
    this.durability = data.persistence();
    this.hasDirectory = hasDirectory;
    this.set = data.set();
    this.network = network;
    this.spaces = new LazySpaces(settings, durability.store(), engine.allocator(), network.users());
    this.cluster =
        set != null && settings.get(ClusterSettings.CLUSTER_ENABLED)
            ? new ClusterService(settings, set, engine, network)
            : null;
    this.door = new RedisDoor(new RedisHost(), commands, engine, durability, network);
    this.replicaOf = new ReplicaOfService(settings, door.state(), hasDirectory);
    this.memcachedDoor =
        new MemcachedDoor(new MemcachedHost(settings, commands), door, durability.store(), network);
  }

  /// Returns once the data is loaded. The system picks the ports of `anyPorts`, whatever the
  /// settings say.
  public static Server start(
      Settings settings, InstantSource clock, Disk disk, Set<Setting<Integer>> anyPorts)
      throws IOException {
    return start(settings, () -> new Engine(clock), disk, anyPorts);
  }

  static Server start(
      Settings settings, Supplier<Engine> engines, Disk disk, Set<Setting<Integer>> anyPorts)
      throws IOException {
    Startup.checkModules(settings, anyPorts);
    settings.startupNotes().logTo(LOG);
    CommandTable commands = Access.commands(settings);
    StoredData data = StoredData.open(settings, commands, engines, disk);
    Network network = null;
    Server server;
    try {
      network = Startup.network(settings, data.persistence().store());
      server = new Server(settings, commands, data, network, disk.exists());
    } catch (IOException | RuntimeException failure) {
      if (network != null) {
        network.close();
      }
      data.abandon();
      throw failure;
    }
    try {
      server.open(data.loading(), data.isSmall(), anyPorts);
    } catch (IOException | RuntimeException failure) {
      data.loading().cancel();
      server.stop(ShutdownMode.SAVE_CACHE);
      throw failure;
    }
    return server;
  }

  public int port() {
    return settings.get(PORT);
  }

  public int tlsPort() {
    return settings.get(TLS_PORT);
  }

  public int memcachedPort() {
    return settings.get(MemcachedSettings.MEMCACHED_PORT);
  }

  public int memcachedTlsPort() {
    return settings.get(MemcachedSettings.MEMCACHED_TLS_PORT);
  }

  public int tarantoolPort() {
    return settings.get(TarantoolSettings.TARANTOOL_PORT);
  }

  public int httpPort() {
    return settings.get(HttpSettings.HTTP_PORT);
  }

  /// Where clients can connect, for people to read.
  String addresses() {
    return addresses;
  }

  Network network() {
    return network;
  }

  @Nullable TarantoolService tarantool() {
    return tarantool;
  }

  /// Whether it has stopped because its application could not start.
  boolean hasFailed() {
    return hasFailed;
  }

  /// It blocks.
  void openSpaces() {
    spaces.get().open();
  }

  /// Does nothing if the server has stopped, and otherwise keeps it from stopping meanwhile.
  synchronized boolean ifRunning(Runnable action) {
    boolean isRunning = stopped.getCount() > 0;
    if (isRunning) {
      action.run();
    }
    return isRunning;
  }

  /// Returns when the server has been closed, by anyone.
  void awaitStop() throws InterruptedException {
    stopped.await();
  }

  /// Stops as `shutdown-on-sigterm` says. It throws if data that should have been saved is not.
  @Override
  public synchronized void close() {
    List<String> options = List.of(settings.get(SHUTDOWN_ON_SIGTERM).split(" "));
    stop(
        ShutdownMode.of(options.contains("save"), options.contains("nosave"), durability.policy()));
    IOException failure = failureToSave;
    failureToSave = null;
    if (failure != null) {
      throw new UncheckedIOException(
          "The latest writes are not on the disk: " + Failures.describe(failure), failure);
    }
  }

  /// For the server's own threads, which a stop waits for.
  private void stopSoon(ShutdownMode mode) {
    new Thread(() -> stop(mode), "santoku-shutdown").start();
  }

  private synchronized void stop(ShutdownMode mode) {
    if (stopped.getCount() == 0) {
      return;
    }
    if (console != null) {
      console.close();
    }
    if (cluster != null) {
      cluster.stepAside();
    }
    if (set != null) {
      set.stepAside();
    }
    // Before the doors, since a script or a procedure may be waiting for a statement's locks.
    SpaceService opened = spaces.stopSql();
    try (engine) {
      try (network;
          memcachedDoor;
          opened;
          var _ = tarantool) {
        replicaOf.close();
        door.close();
        if (cluster != null) {
          cluster.closeDoors();
        }
      } finally {
        if (cluster != null) {
          cluster.close();
        }
        durability.close(mode);
      }
    } catch (IOException e) {
      failureToSave = e;
    } finally {
      stopped.countDown();
    }
  }

  /// Synchronized, so that a client's `SHUTDOWN` waits for the loading to end.
  private synchronized void open(
      Loading loading, boolean loadsFirst, Set<Setting<Integer>> anyPorts) throws IOException {
    settings.follow(
        PROTO_MAX_BULK_LEN, bytes -> maxBulkBytes = (int) Math.min(bytes, Entry.MAX_STRING_BYTES));

    Access.setUpUsers(settings, network.users(), door.acl());
    LiveSettings.apply(settings, durability, network, door);
    if (set != null) {
      set.attach(network, door);
      // It may come to lead at any moment, and must then know its tables over keys.
      openSpaces();
    }
    if (cluster != null) {
      cluster.routeSql(spaces.get(), door);
    }
    replicaOf.prepare();
    if (loadsFirst) {
      awaitData(loading);
    }
    var listening = new Listening(settings, network, anyPorts);
    awaitsApplication = listening.wantsTarantool();
    Door redis = cluster == null ? door : cluster.attach(door);
    listening.open(redis, cluster == null ? memcachedDoor : cluster.attach(memcachedDoor));
    if (listening.wantsHttp()) {
      console = new ConsoleService(parts());
      console.listen(listening);
    }
    awaitData(loading);
    if (cluster != null) {
      cluster.shareSchema(spaces.get(), listening.wantsTarantool(), this::applicationFailed);
      cluster.start(door);
      listening.openRouter(cluster.routerDoor());
    }
    if (set != null) {
      set.openSentinel(listening, network, door);
    }
    if (listening.wantsTarantool()) {
      openSpaces();
      ShardGateway gateway = cluster == null ? null : cluster.spaces().gateway();
      tarantool = new TarantoolService(settings, spaces.get(), durability, network, door, gateway);
      if (set != null && settings.get(TarantoolSettings.APP).isPresent()) {
        var _ = tarantool.launch(door, listening).thenAccept(this::applicationStarted);
      } else {
        tarantool.start(door, listening);
        awaitsApplication = false;
      }
    }
    replicaOf.start();
    if (console != null) {
      console.serveThrough(redis);
    }
    addresses = listening.describe();
  }

  ServerParts parts() {
    return new ServerParts(
        settings,
        network,
        durability,
        hasDirectory,
        door,
        memcachedDoor,
        set,
        cluster,
        () -> awaitsApplication);
  }

  private void applicationStarted(@Nullable Throwable failure) {
    if (failure != null) {
      applicationFailed(failure);
      return;
    }
    if (cluster != null) {
      cluster.spaces().homeStarted(Objects.requireNonNull(tarantool).clusterVersion());
    }
    awaitsApplication = false;
    LOG.log(INFO, "The application has started");
  }

  private void applicationFailed(Throwable failure) {
    if (spaces.isStopping()) {
      return;
    }
    LOG.log(ERROR, Failures.describe(failure));
    hasFailed = true;
    stopSoon(ShutdownMode.SAVE_CACHE);
  }

  /// A store with tables over keys serves nobody until it knows them.
  private void awaitData(Loading loading) throws IOException {
    loading.await();
    if (durability.store().awaitsKeyRules()) {
      openSpaces();
      durability.store().keyRulesRestored(); // A member's were open already.
    }
  }

  private final class RedisHost implements Host {
    @Override
    public String version() {
      return Version.NUMBER;
    }

    @Override
    public int port() {
      return Server.this.port() == 0 ? tlsPort() : Server.this.port();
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
    public SqlService sql() {
      if (awaitsApplication) {
        throw new ErrorReply("LOADING The application is starting");
      }
      return spaces.get().sql();
    }

    @Override
    public Authority authority() {
      return spaces.get();
    }

    @Override
    public @Nullable ReplicaSetControl replicaSet() {
      return set == null ? null : set.control();
    }

    @Override
    public @Nullable Routing routing() {
      return cluster == null ? null : cluster.routing();
    }

    @Override
    public ReplicaOf replicaOf() {
      return replicaOf;
    }

    @Override
    public void shutDown(ShutdownMode mode) {
      stopSoon(mode);
    }
  }
}
