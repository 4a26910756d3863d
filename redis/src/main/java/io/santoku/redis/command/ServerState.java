package io.santoku.redis.command;

import io.santoku.engine.Engine;
import io.santoku.engine.Store;
import io.santoku.engine.durability.Persistence;
import io.santoku.network.Network;
import io.santoku.redis.blocking.WaitingRoom;
import io.santoku.redis.events.KeyspaceEvents;
import io.santoku.redis.pubsub.Broker;
import io.santoku.redis.stats.Monitors;
import io.santoku.redis.stats.Statistics;
import io.santoku.redis.tracking.Tracking;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// What all of a door's clients share.
///
/// @param runId 40 random hex digits that tell this run of the server from any other
/// @param everyStore gives this, and in a cluster those of the node's other stores
public record ServerState(
    Host host,
    Engine engine,
    Store store,
    Persistence durability,
    Replications replication,
    Network network,
    CommandTable commands,
    AccessControl access,
    Broker broker,
    Monitors monitors,
    Statistics statistics,
    Pause pause,
    ScriptWatch scriptWatch,
    ScriptFacts scriptFacts,
    WaitingRoom waitingRoom,
    Tracking tracking,
    KeyspaceEvents events,
    String runId,
    long startedNanos,
    Supplier<Stream<ServerState>> everyStore) {

  /// The version of Redis whose behaviour clients may count on.
  public static final String REDIS_VERSION = "7.4.0";

  private static final int ID_BYTES = 20;

  /// 40 hex digits, as Redis names a run or a history of writes.
  public static String randomId() {
    var bytes = new byte[ID_BYTES];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  public boolean isInCluster() {
    return store.shard() != null;
  }
}
