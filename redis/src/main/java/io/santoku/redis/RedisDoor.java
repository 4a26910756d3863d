package io.santoku.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.engine.Engine;
import io.santoku.engine.KeyListeners;
import io.santoku.engine.Transaction;
import io.santoku.engine.durability.Persistence;
import io.santoku.lua.LuaStack;
import io.santoku.network.Connection;
import io.santoku.network.Door;
import io.santoku.network.Guest;
import io.santoku.network.Network;
import io.santoku.network.Session;
import io.santoku.redis.acl.Acl;
import io.santoku.redis.acl.AclFamily;
import io.santoku.redis.admin.AdminFamily;
import io.santoku.redis.blocking.WaitingRoom;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.Host;
import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.command.Pause;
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
import io.santoku.redis.pubsub.Broker;
import io.santoku.redis.pubsub.Relay;
import io.santoku.redis.script.LibraryMirror;
import io.santoku.redis.script.ProcedureCommands;
import io.santoku.redis.script.ScriptFamily;
import io.santoku.redis.set.SetFamily;
import io.santoku.redis.sort.SortFamily;
import io.santoku.redis.sql.SqlFamily;
import io.santoku.redis.stats.Monitors;
import io.santoku.redis.stats.Statistics;
import io.santoku.redis.stats.StatisticsPolicy;
import io.santoku.redis.stream.StreamFamily;
import io.santoku.redis.string.StringFamily;
import io.santoku.redis.tracking.Tracking;
import io.santoku.redis.zset.SortedSetFamily;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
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
              AdminFamily.ALL));

  private static final int RUN_ID_BYTES = 20;

  private final Acl acl;
  private final ServerState server;
  private final DynamicLane lane;
  private final Feeds feeds;
  private final Map<String, KnownCommand> byDeclaredName = new HashMap<>();
  private @Nullable Relay relay;

  public RedisDoor(
      Host host, CommandTable commands, Engine engine, Persistence durability, Network network) {
    var runId = new byte[RUN_ID_BYTES];
    new SecureRandom().nextBytes(runId);
    KeyListeners listeners = durability.store().listeners();
    var broker = new Broker();
    this.acl = new Acl(commands, network, durability.store().clock());
    this.server =
        new ServerState(
            host,
            engine,
            durability.store(),
            durability,
            new Replications(),
            network,
            commands,
            acl,
            broker,
            new Monitors(),
            new Statistics(commands.byId().size()),
            new Pause(durability.store()),
            new ScriptWatch(),
            new ScriptFacts(),
            new WaitingRoom(listeners),
            new Tracking(listeners, network, id -> Client.withId(network, id)),
            new KeyspaceEvents(listeners, broker, network),
            HexFormat.of().formatHex(runId),
            System.nanoTime());
    this.lane = new DynamicLane(server);
    this.feeds = new Feeds(durability.store(), network);
    server.replication().add(feeds);
    commands.byId().forEach(known -> byDeclaredName.put(known.command().name(), known));
    listeners.add(server.events());
    listeners.add(server.tracking());
    listeners.add(server.waitingRoom());
    if (server.store().isReplicated()) {
      server.store().addMirror(new LibraryMirror(server.scriptFacts()));
    }
  }

  /// For what runs commands without a client.
  public ServerState state() {
    return server;
  }

  public Acl acl() {
    return acl;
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

  /// Whether `CLIENT PAUSE` is holding writes back.
  public boolean isPaused() {
    return server.pause().holdsBack(true);
  }

  @Override
  public Session open(Connection connection) {
    Dispatcher dispatcher =
        connection
            .worker()
            .local(Dispatcher.class, worker -> new Dispatcher(server, lane, worker.workspace()));
    return new RedisSession(dispatcher, new Client(server, connection));
  }

  @Override
  public Guest register(Connection connection, String protocol, int database) {
    var client = new Client(server, connection);
    client.libraryName = protocol;
    client.database = database;
    return new GuestClient(server, byDeclaredName, client);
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
}
