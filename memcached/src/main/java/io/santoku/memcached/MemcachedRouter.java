package io.santoku.memcached;

import io.santoku.engine.Store;
import io.santoku.network.Connection;
import io.santoku.network.Door;
import io.santoku.network.Guest;
import io.santoku.network.Network;
import io.santoku.network.Session;
import io.santoku.network.routing.Forwarder;
import io.santoku.network.routing.Introduction;
import io.santoku.network.routing.Routing;
import io.santoku.network.routing.Undelivered;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/// The Memcached port of a node in a cluster. It takes any request, and has it run by the ordinary
/// door on the leader of its key's shard. Thread-safe.
public final class MemcachedRouter implements Door, AutoCloseable {
  private final MemcachedDoor home;
  private final Network network;
  private final Routing routing;
  private final Map<Integer, MemcachedDoor> shards = new ConcurrentHashMap<>();

  /// `home` is the door to the placement group's store.
  public MemcachedRouter(MemcachedDoor home, Network network, Routing routing) {
    this.home = home;
    this.network = network;
    this.routing = routing;
    routing.forwarders().serve(MemcachedDoor.PROTOCOL, this::openForwarded);
  }

  /// Before that shard can be served.
  public void addShard(Guest.Registry guests, Store store) {
    shards.put(Objects.requireNonNull(store.shard()).number(), home.forShard(guests, store));
  }

  @Override
  public Session open(Connection connection) {
    Guest guest = home.register(connection);
    Forwarder forwarder =
        routing
            .forwarders()
            .open(
                connection, MemcachedDoor.PROTOCOL, () -> new Introduction(guest.user()).toBytes());
    var relay = new Relay(home.deskOf(connection.worker()), routing.cluster(), forwarder);
    return new MemcachedSession(relay, connection, guest);
  }

  @Override
  public byte[] explain(Refusal refusal) {
    return home.explain(refusal);
  }

  /// Close it before the network.
  @Override
  public void close() {
    shards.values().forEach(MemcachedDoor::close);
  }

  private Session openForwarded(int shard, Connection connection, byte[] introduction) {
    Introduction client = Introduction.read(introduction, network.users());
    MemcachedDoor door = shards.get(shard);
    if (door == null) {
      throw new Undelivered("shard " + shard + " is not open yet", false);
    }
    Session session = door.open(connection);
    Objects.requireNonNull(session.guest()).become(client.user());
    return session;
  }
}
