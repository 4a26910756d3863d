package io.santoku.redis.sentinel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.memory.Memory;
import io.santoku.network.Connection;
import io.santoku.network.Door;
import io.santoku.network.Guest;
import io.santoku.network.Network;
import io.santoku.network.Parcel;
import io.santoku.network.Session;
import io.santoku.redis.command.Client;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/// Answers as a Redis Sentinel that watches this node's replica set. It decides nothing, and only
/// reports what it is [shown][#show]. Thread-safe.
///
/// Addresses are told to anyone, since clients are commonly given no password for their Sentinels.
public final class SentinelDoor implements Door, AutoCloseable {
  private static final long MAX_NANOS_TO_SETTLE = TimeUnit.SECONDS.toNanos(1);

  final SentinelHost host;
  final Set<SentinelSession> subscribers = ConcurrentHashMap.newKeySet();

  private final Network network;
  private final Door redis;
  private final Guest.Registry guests;
  private volatile Topology topology;

  // Guarded by this.
  private boolean isClosed;
  private boolean hasBeenMaster;
  private long switchedNanos;

  public SentinelDoor(
      SentinelHost host, Topology first, Network network, Door redis, Guest.Registry guests) {
    this.host = host;
    this.topology = first;
    this.network = network;
    this.redis = redis;
    this.guests = guests;
  }

  /// Such a connection is owed nothing about the data, whatever becomes of this node's role.
  public static boolean serves(Connection connection) {
    return connection.session() instanceof SentinelSession;
  }

  public Topology topology() {
    return topology;
  }

  /// Call it often, whether or not anything has changed.
  public synchronized void show(Topology current) {
    if (isClosed) {
      return;
    }
    Topology before = topology;
    topology = current;
    if (!subscribers.isEmpty()) {
      publish(Events.between(host.masterName(), before, current));
    }
    if (current.isMaster(current.selfId())) {
      hasBeenMaster = true;
      switchedNanos = System.nanoTime();
    } else if (hasBeenMaster && hasSettled(current)) {
      hasBeenMaster = false;
      dismissRedisClients();
    }
  }

  @Override
  public Session open(Connection connection) {
    return new SentinelSession(this, connection, guests.register(connection, "sentinel", 0));
  }

  @Override
  public byte[] explain(Refusal refusal) {
    return redis.explain(refusal);
  }

  /// Close it before the network.
  @Override
  public synchronized void close() {
    isClosed = true;
  }

  /// Whether a client would now hear of the new master from whichever node it asks.
  private boolean hasSettled(Topology current) {
    return current.replicas().stream().allMatch(node -> node.isDown() || node.followsMaster())
        || System.nanoTime() - switchedNanos > MAX_NANOS_TO_SETTLE;
  }

  /// As Sentinel does to a demoted master. Some clients, such as Lettuce, ask for the master's
  /// address only when they connect.
  private void dismissRedisClients() {
    for (Connection connection : network.connections()) {
      if (connection.session() instanceof Client.Owner) {
        connection.kill();
      }
    }
  }

  private void publish(List<String> events) {
    for (String event : events) {
      byte[] bytes = event.getBytes(ISO_8859_1);
      try (Parcel parcel = network.parcelsAt(0).newParcel(bytes.length)) {
        Memory.copy(bytes, 0, parcel.address(), bytes.length);
        subscribers.forEach(parcel::sendTo);
      }
    }
  }
}
