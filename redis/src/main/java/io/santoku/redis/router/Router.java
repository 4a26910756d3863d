package io.santoku.redis.router;

import io.santoku.engine.shard.Slots;
import io.santoku.network.routing.Cluster;
import io.santoku.network.routing.ReplyOrder;
import io.santoku.network.routing.Routing;
import io.santoku.network.routing.Topology;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandQueue;
import io.santoku.redis.command.Flag;
import io.santoku.redis.command.Group;
import io.santoku.redis.command.Locking;
import io.santoku.redis.command.Merge;
import io.santoku.redis.command.ReplyMode;
import io.santoku.redis.command.Route;
import io.santoku.redis.command.WaitLimit;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Sends one client's commands on keys, and its transactions, to their shards. Only its event loop
/// uses it.
///
/// The client here has the queue, until `EXEC`, and the slot that it watches. Its stand-in on that
/// slot's shard does the watching.
public final class Router implements AutoCloseable {
  private static final int NO_SHARD = Integer.MIN_VALUE;

  private final Client client;
  private final Cluster cluster;
  private final Courier courier;
  private final ReplyOrder replies;
  private int watchedShard = NO_SHARD;

  public Router(Client client, Routing routing) {
    this.client = client;
    this.cluster = routing.cluster();
    this.courier = new Courier(client, routing.forwarders());
    this.replies = courier.replies();
  }

  public ReplyOrder replies() {
    return replies;
  }

  /// Whether more may be sent. If not, it has parked the connection.
  public boolean hasRoom() {
    return courier.hasRoom();
  }

  /// Why a command, with all that it involves in this slot, cannot be sent or queued; or null.
  public @Nullable ErrorReply check(Command command, int slot) {
    if (cluster.topology().shards().isEmpty()) {
      return Errands.notFormed();
    } else if (slot == Slots.SEVERAL
        && (client.queue() != null || !(command.route() instanceof Route.Split))) {
      String what =
          client.queue() != null || command.group() == Group.TRANSACTIONS
              ? "a transaction"
              : "'" + command.name() + "'";
      return new ErrorReply(
          "CROSSSLOT Keys in request don't hash to the same slot. This server is sharded, and "
              + what
              + " is atomic only within one slot: give the keys the same {tag}");
    }
    CommandQueue queue = client.queue();
    return queue != null && command.locking() == Locking.QUEUED ? checkQueued(queue) : null;
  }

  /// For a request that is well formed, permitted and [checked][#check], and is not to be queued.
  public void send(Command command, Request request, int slot) {
    courier.followClient();
    Topology topology = cluster.topology();
    CompletableFuture<byte[]> reply;
    if (slot == Slots.SEVERAL && command.route() instanceof Route.Split(Merge merge)) {
      reply = split(command, request, merge, topology);
    } else if (command.locking() == Locking.QUEUED) {
      reply = execute(request, topology.shardOf(slot));
    } else if (command.group() == Group.TRANSACTIONS) {
      reply = watch(request, slot, topology.shardOf(slot));
    } else {
      WaitLimit limit = command.waitLimitOf(request);
      reply =
          courier.send(
              topology.shardOf(slot),
              Encoded.request(request),
              command.has(Flag.READONLY),
              limit == null ? UnaryOperator.identity() : Countdown.of(limit, request));
    }
    ReplyOrder.Place place = replies.reserve();
    boolean isMuted = client.replyMode != ReplyMode.ON;
    var _ =
        reply
            .thenAccept(bytes -> place.fill(isMuted ? new byte[0] : bytes))
            .exceptionally(this::abandon);
  }

  /// Call it after each command, which may have made the client stop watching.
  public void followWatch() {
    if (watchedShard != NO_SHARD && client.watcher() == null) {
      var _ = courier.send(watchedShard, new byte[] {Signals.UNWATCH}, true);
      watchedShard = NO_SHARD;
    }
  }

  @Override
  public void close() {
    courier.close();
  }

  private @Nullable Void abandon(Throwable failure) {
    client.connection.failed(failure);
    return null;
  }

  /// As in a script, a command that is about the connection or the node would find the wrong one.
  private @Nullable ErrorReply checkQueued(CommandQueue queue) {
    var misfits = new ArrayList<Command>();
    queue.forEach(queued -> {
      Command command = Objects.requireNonNull(client.server().commands().find(queued));
      if ((command.has(Flag.NOSCRIPT) || command.has(Flag.ADMIN))
          && command.group() != Group.SCRIPTING
          && command.group() != Group.TRANSACTIONS) {
        misfits.add(command);
      }
    });
    return misfits.isEmpty()
        ? null
        : new ErrorReply(
            "ERR '%s' cannot share a transaction with keys on the router port, as that runs on their shard"
                .formatted(misfits.getFirst().name()));
  }

  private CompletableFuture<byte[]> split(
      Command command, Request request, Merge merge, Topology topology) {
    var argumentsByShard = new LinkedHashMap<Integer, List<Integer>>();
    for (int i = 1; i < request.count(); i++) {
      int shard = topology.shardOf(Slots.of(request.address(i), request.length(i)));
      argumentsByShard.computeIfAbsent(shard, _ -> new ArrayList<>(List.of(0))).add(i);
    }
    var partOfKey = new int[request.count() - 1];
    var parts = new ArrayList<CompletableFuture<byte[]>>();
    argumentsByShard.forEach((shard, arguments) -> {
      arguments.subList(1, arguments.size()).forEach(index -> partOfKey[index - 1] = parts.size());
      byte[] part = Encoded.request(request, arguments.size(), arguments::get);
      parts.add(courier.send(shard, part, command.has(Flag.READONLY)));
    });
    return new Merger(command, merge, partOfKey, client.reply.version()).whenAll(parts);
  }

  private CompletableFuture<byte[]> watch(Request request, int slot, int shard) {
    var message = new ByteArrayOutputStream();
    message.write(watchedShard == NO_SHARD ? Signals.UNWATCH : Signals.WATCH_MORE);
    message.writeBytes(Encoded.request(request));
    client.startWatching(slot);
    watchedShard = shard;
    return courier.send(shard, message.toByteArray(), true);
  }

  private CompletableFuture<byte[]> execute(Request exec, int shard) {
    CommandQueue queue = Objects.requireNonNull(client.queue());
    var message = new ByteArrayOutputStream();
    message.write(watchedShard == NO_SHARD ? Signals.MULTI : Signals.MULTI_WATCHED);
    queue.forEach(queued -> message.writeBytes(Encoded.request(queued)));
    message.writeBytes(Encoded.request(exec));
    client.discardTransaction();
    watchedShard = NO_SHARD;
    return courier.send(shard, message.toByteArray(), false);
  }
}
