package io.santoku.redis;

import io.santoku.engine.shard.Shard;
import io.santoku.network.Connection;
import io.santoku.network.Door;
import io.santoku.network.Session;
import io.santoku.network.Worker;
import io.santoku.network.routing.Routing;
import io.santoku.network.routing.Undelivered;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Origin;
import io.santoku.redis.router.Census;
import io.santoku.redis.router.StandIn;

/// A cluster's router port, on which it looks like one standalone server. Thread-safe.
public final class RouterDoor implements Door {
  private final ClusterDoor doors;
  private final RedisDoor home;
  private final Routing routing;

  /// Every node needs one, even with the port closed: it also serves what other nodes forward.
  public RouterDoor(ClusterDoor doors, Routing routing) {
    this.doors = doors;
    this.home = doors.doorOf(Shard.HOME);
    this.routing = routing;
  }

  /// Before any port opens.
  public void serveOtherNodes() {
    routing.forwarders().serve(StandIn.PROTOCOL, this::openForwarded);
    Census.serve(routing.calls(), shard -> doorOf(shard).state().store());
  }

  @Override
  public Session open(Connection connection) {
    Worker worker = connection.worker();
    Dispatcher local = home.dispatcherOn(worker);
    var client = new Client(home.state(), connection);
    client.origin = Origin.ROUTED;
    return new RouterSession(
        local,
        worker.local(
            home.state().store(),
            RouterSession.Scratch.class,
            workspace -> new RouterSession.Scratch(home.state(), workspace)),
        client,
        routing);
  }

  @Override
  public byte[] explain(Refusal refusal) {
    return home.explain(refusal);
  }

  private Session openForwarded(int shard, Connection connection, byte[] introduction) {
    RedisDoor door = doorOf(shard);
    connection.moveTo(door.state().store());
    var standIn = new Client(door.state(), connection);
    StandIn.become(standIn, introduction);
    return new ForwardedSession(door.dispatcherOn(connection.worker()), standIn);
  }

  private RedisDoor doorOf(int shard) {
    RedisDoor door = doors.doorOf(shard);
    if (shard != Shard.HOME && door.equals(home)) {
      throw new Undelivered("the node has no copy of the shard", false);
    }
    return door;
  }
}
