package io.santoku.redis;

import io.santoku.engine.Transaction;
import io.santoku.engine.shard.Shard;
import io.santoku.engine.shard.Slots;
import io.santoku.network.Connection;
import io.santoku.network.Worker;
import io.santoku.network.Workspace;
import io.santoku.network.routing.Cluster;
import io.santoku.network.routing.Standing;
import io.santoku.network.routing.Topology;
import io.santoku.redis.command.Client;
import io.santoku.redis.protocol.ProtocolException;
import io.santoku.redis.protocol.RequestParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Takes each request to the [Dispatcher] of the shard that has its keys. The rest go to the
/// home's, which runs those that have no keys and [redirects][Redirects] the others.
final class ClusterDispatcher implements BatchRunner {
  private final ClusterDoor door;
  private final Cluster cluster;
  private final Worker worker;
  private final Batch batch;
  private final Dispatcher home;
  private final @Nullable Dispatcher[] byShard = new Dispatcher[Shard.MAX_COUNT];
  private final List<Transaction> expecting = new ArrayList<>();
  private Dispatcher current;

  ClusterDispatcher(ClusterDoor door, Cluster cluster, Worker worker, Workspace workspace) {
    this.door = door;
    this.cluster = cluster;
    this.worker = worker;
    this.home = door.doorOf(Shard.HOME).dispatcherOn(worker);
    this.current = home;
    this.batch = new Batch(home.server().commands(), workspace, false);
  }

  @Override
  public int serve(Client client, RequestParser parser, long input, int length) {
    Connection connection = client.connection;
    Topology topology = cluster.topology();
    current = dispatcherOf(shardAt(client));
    current.begin(client);
    parser.setLimits(home.server().host().maxBulkBytes(), !client.mustLogIn());
    try {
      batch.parse(parser, input, input + length);
      prefetch(topology);
      int done = 0;
      for (int i = 0; i < batch.size() && connection.canRun(); i++) {
        Batch.Item item = batch.get(i);
        if (item.request.count() > 0
            && !(connection.catchUpOnParcels()
                && move(client, item, topology)
                && current.answer(client, item))) {
          break;
        }
        done += item.bytes;
      }
      return done;
    } catch (ProtocolException malformed) {
      current.refuse(client, malformed);
      return length;
    } finally {
      current.end(client);
      batch.clear();
    }
  }

  @Override
  public void close() {
    batch.close();
  }

  /// Returns false if it has parked the connection.
  @SuppressWarnings("ReferenceEquality")
  private boolean move(Client client, Batch.Item item, Topology topology) {
    if (client.hasCommandUnderWay()) {
      return true;
    }
    int shard =
        client.visitor().blocked() == null ? shardFor(client, item, topology) : shardAt(client);
    Standing standing = shard == Shard.HOME ? Standing.FOLLOWS : cluster.standing(shard);
    if (standing == Standing.CHANGING) {
      client.connection.retrySoon();
      return false;
    } else if (standing != Standing.LEADS && client.visitor().blocked() != null) {
      client.endWait();
      client.visitor().leave();
    }
    Dispatcher next = standing == Standing.ABSENT ? home : dispatcherOf(shard);
    if (next != current) {
      if (client.visitor().waitsForOwnOffers()) {
        return false;
      }
      current.end(client);
      current = next;
      client.moveTo(next.server());
      next.begin(client);
    }
    return true;
  }

  private static int shardFor(Client client, Batch.Item item, Topology topology) {
    int slot = item.known == null ? Slots.NONE : client.slotFor(item.known.command(), item.slot);
    return slot < 0 || topology.shards().isEmpty() ? Shard.HOME : topology.shardOf(slot);
  }

  private static int shardAt(Client client) {
    return Objects.requireNonNull(client.server().store().shard()).number();
  }

  @SuppressWarnings("ReferenceEquality")
  private Dispatcher dispatcherOf(int shard) {
    Dispatcher known = shard == Shard.HOME ? home : byShard[shard];
    if (known == null) {
      known = door.doorOf(shard).dispatcherOn(worker);
      byShard[shard] = known == home ? null : known;
    }
    return known;
  }

  private void prefetch(Topology topology) {
    if (batch.size() == 1 || topology.shards().isEmpty()) {
      return;
    }
    for (int i = 0; i < batch.size(); i++) {
      Batch.Item item = batch.get(i);
      Dispatcher owner = item.slot < 0 ? null : byShard[topology.shardOf(item.slot)];
      if (owner != null) {
        item.expectIn(owner.transaction(), 0);
        if (!expecting.contains(owner.transaction())) {
          expecting.add(owner.transaction());
        }
      }
    }
    expecting.forEach(transaction -> transaction.expectations().fetch());
    expecting.clear();
  }
}
