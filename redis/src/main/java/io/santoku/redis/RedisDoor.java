package io.santoku.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.engine.Engine;
import io.santoku.engine.KeyListeners;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.durability.Persistence;
import io.santoku.lua.LuaStack;
import io.santoku.network.Connection;
import io.santoku.network.Door;
import io.santoku.network.Guest;
import io.santoku.network.Network;
import io.santoku.network.Session;
import io.santoku.network.Worker;
import io.santoku.redis.acl.Acl;
import io.santoku.redis.acl.AclFamily;
import io.santoku.redis.admin.AdminFamily;
import io.santoku.redis.blocking.WaitingRoom;
import io.santoku.redis.cluster.ClusterFamily;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.Host;
import io.santoku.redis.command.Replications;
import io.santoku.redis.command.ScriptFacts;
import io.santoku.redis.command.ScriptWatch;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.data.KeyspaceFamily;
import io.santoku.redis.dump.DumpFamily;
import io.santoku.redis.events.EventClass;
import io.santoku.redis.events.KeyspaceEvents;
import io.santoku.redis.feed.FeedCommands;
import io.santoku.redis.feed.FeedPolicy;
import io.santoku.redis.feed.Feeds;
import io.santoku.redis.geo.GeoFamily;
import io.santoku.redis.hash.HashFamily;
import io.santoku.redis.list.ListFamily;
import io.santoku.redis.pubsub.Relay;
import io.santoku.redis.script.LibraryMirror;
import io.santoku.redis.script.ProcedureCommands;
import io.santoku.redis.script.ScriptFamily;
import io.santoku.redis.set.SetFamily;
import io.santoku.redis.sort.SortFamily;
import io.santoku.redis.sql.SqlFamily;
import io.santoku.redis.stats.StatisticsPolicy;
import io.santoku.redis.stream.StreamFamily;
import io.santoku.redis.string.StringFamily;
import io.santoku.redis.zset.SortedSetFamily;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Serves a store to Redis clients.
public final class RedisDoor implements Door, Guest.Registry, AutoCloseable {
  /// Every command, under its declared name.
  public static final CommandTable COMMANDS =
      new CommandTable(
          CommandTable.join(
              StringFamily.ALL,
              HashFamily.ALL,
              SetFamily.ALL,
              ListFamily.ALL,
              SortedSetFamily.ALL,
              GeoFamily.ALL,
              StreamFamily.ALL,
              SortFamily.ALL,
              DumpFamily.ALL,
              FeedCommands.ALL,
              ScriptFamily.ALL,
              SqlFamily.ALL,
              KeyspaceFamily.ALL,
              AclFamily.ALL,
              ClusterFamily.ALL,
              AdminFamily.ALL));

  private final Shared shared;
  private final ServerState server;
  private final DynamicLane lane;
  private final Feeds feeds;

  private @Nullable Relay relay;

  public RedisDoor(
      Host host, CommandTable commands, Engine engine, Persistence durability, Network network) {
    this(
        host,
        durability,
        new Shared(commands, engine, network),
        new ScriptWatch(),
        new ScriptFacts());
    server.replication().add(feeds);
  }

  private RedisDoor(
      Host host, Persistence durability, Shared shared, ScriptWatch watch, ScriptFacts facts) {
    Store store = durability.store();
    KeyListeners listeners = store.listeners();
    this.shared = shared;
    this.server =
        new ServerState(
            host,
            shared.engine,
            store,
            durability,
            shared.replication,
            shared.network,
            shared.commands,
            shared.acl,
            shared.broker,
            shared.monitors,
            shared.statistics,
            shared.pause,
            watch,
            facts,
            new WaitingRoom(listeners),
            shared.tracking,
            new KeyspaceEvents(store, shared.broker, shared.network),
            shared.runId,
            shared.startedNanos,
            shared.states::stream);
    shared.states.add(server);
    this.lane = new DynamicLane(server);
    this.feeds = new Feeds(store, shared.network);
    shared.pause.cover(store);
    listeners.add(server.events());
    shared.tracking.listenTo(listeners);
    listeners.add(server.waitingRoom());
    if (store.isReplicated() && facts.home == null) {
      store.addMirror(new LibraryMirror(server.scriptFacts()));
    }
  }

  /// A door to one of the node's shards, with the same clients, users, channels and statistics.
  public RedisDoor forShard(Host host, Persistence shard) {
    return new RedisDoor(
        host,
        shard,
        shared,
        server.scriptWatch().forShard(),
        server.scriptFacts().forShard(server.store()));
  }

  /// For what runs commands without a client.
  public ServerState state() {
    return server;
  }

  public Acl acl() {
    return shared.acl;
  }

  /// Whatever copies this server's data, or copies data to it, adds itself here.
  public Replications replication() {
    return server.replication();
  }

  /// Has its clients' messages reach other nodes. Call it before any port opens.
  public Relay relayThrough(Consumer<byte[]> toOthers) {
    var made = new Relay(server.broker(), server.store(), server.network(), toOthers);
    server.broker().setRelay(made);
    relay = made;
    return made;
  }

  public void setPublishedEvents(Set<EventClass> classes) {
    server.events().setClasses(classes);
  }

  /// A script makes the server busy after this long, unless that is zero.
  public void setScriptLimits(long busyAfterMillis, long maxBytes) {
    server.scriptWatch().setBusyAfterMillis(busyAfterMillis);
    server.scriptFacts().maxBytes = maxBytes;
  }

  /// Zero for no limit.
  public void setMaxTrackedKeys(long limit) {
    server.tracking().setMaxKeys(limit);
  }

  public void setFeedPolicy(FeedPolicy policy) {
    feeds.setPolicy(policy);
  }

  public void setStatisticsPolicy(StatisticsPolicy policy) {
    server.statistics().setPolicy(policy);
  }

  /// Forgets the cached scripts, and has the functions read from the store again.
  public void forgetCode() {
    server.scriptFacts().scriptFlushes.incrementAndGet();
    server.scriptFacts().libraryChanges.incrementAndGet();
  }

  /// Whether `CLIENT PAUSE` is holding writes back.
  public boolean isPaused() {
    return server.pause().holdsBack(true);
  }

  @Override
  public Session open(Connection connection) {
    connection.moveTo(server.store());
    return new RedisSession(dispatcherOn(connection.worker()), new Client(server, connection));
  }

  @Override
  public Guest register(Connection connection, String protocol, int database) {
    var client = new Client(server, connection);
    client.libraryName = protocol;
    client.database = database;
    return new GuestClient(server, shared.byDeclaredName, client);
  }

  /// For the thread that owns the transaction and the Lua state. Close it before the network.
  public ProcedureCommands commandsFor(Transaction transaction, LuaStack stack) {
    return new ProcedureCommands(server, transaction, stack);
  }

  /// Close it before the network.
  @Override
  public void close() {
    lane.close();
    if (relay != null) {
      relay.close();
    }
    feeds.close();
  }

  @Override
  public byte[] explain(Refusal refusal) {
    String error =
        switch (refusal) {
          case TOO_MANY_CLIENTS -> "ERR max number of clients reached";
          case PROTECTED_MODE ->
              "DENIED Santoku is running in protected mode: it has no password, so it serves only"
                  + " clients on its own machine. Set 'requirepass', or, if no stranger can reach"
                  + " this port, set 'protected-mode no'.";
        };
    return ("-" + error + "\r\n").getBytes(US_ASCII);
  }

  Dispatcher dispatcherOn(Worker worker) {
    return worker.local(
        server.store(), Dispatcher.class, workspace -> new Dispatcher(server, lane, workspace));
  }
}
