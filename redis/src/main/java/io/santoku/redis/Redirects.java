package io.santoku.redis;

import io.santoku.engine.Role;
import io.santoku.engine.Store;
import io.santoku.engine.shard.Shard;
import io.santoku.engine.shard.Slots;
import io.santoku.network.routing.Cluster;
import io.santoku.network.routing.ClusterNode;
import io.santoku.network.routing.Topology;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Origin;
import io.santoku.redis.command.Route;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Refuses a command whose keys are not for this store, as Redis Cluster does.
final class Redirects {
  private static final String CROSS_SLOT = "CROSSSLOT Keys in request don't hash to the same slot";
  private static final String NOT_SERVED = "CLUSTERDOWN Hash slot not served";
  private static final Pattern CODES = Pattern.compile("(MOVED|CROSSSLOT|CLUSTERDOWN) ");

  private final Store store;
  private final Shard shard;
  private final Cluster cluster;

  Redirects(Store store, Cluster cluster) {
    this.store = store;
    this.shard = Objects.requireNonNull(store.shard());
    this.cluster = cluster;
  }

  /// Clients act on these, so `EXEC` passes them on as they are.
  static boolean include(ErrorReply refusal) {
    return CODES.matcher(refusal.text()).lookingAt();
  }

  /// Null unless the command's [Route] rules it out for this client.
  static @Nullable ErrorReply checkRoute(Client client, Command command, Request request) {
    if (client.origin == Origin.ROUTED
        && command.route() instanceof Route.NotOnRouter(String error)) {
      return new ErrorReply(error);
    }
    return client.queue() != null && command.needsOtherStores(request)
        ? command.refusalInside("MULTI")
        : null;
  }

  /// Null if it may run here.
  @Nullable ErrorReply check(Client client, Command command, int ownSlot, boolean writes) {
    int slot = client.slotFor(command, ownSlot);
    if (client.origin == Origin.FORWARDED) {
      // Its router has checked the slots, and may have put several of this shard's together.
      return store.role() == Role.PRIMARY ? null : new ErrorReply(NOT_SERVED);
    } else if (slot == Slots.NONE) {
      return null;
    } else if (slot == Slots.SEVERAL) {
      return new ErrorReply(CROSS_SLOT);
    }
    boolean isServed =
        store.role() == Role.PRIMARY
            || (!writes && client.connection.acceptsStaleReads() && !store.isLoading());
    return isServed && shard.owns(slot) ? null : redirect(client, slot);
  }

  private ErrorReply redirect(Client client, int slot) {
    Topology topology = cluster.topology();
    ClusterNode leader =
        topology.shards().isEmpty() ? null : topology.copiesOf(topology.shardOf(slot)).leader();
    if (leader == null || !leader.isAlive() || leader.equals(topology.self())) {
      return new ErrorReply(NOT_SERVED);
    }
    int port = leader.redisPortFor(client.connection.isTls());
    return new ErrorReply("MOVED " + slot + " " + leader.host() + ":" + port);
  }
}
