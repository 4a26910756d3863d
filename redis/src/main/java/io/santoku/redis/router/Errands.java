package io.santoku.redis.router;

import io.santoku.engine.effect.Journal;
import io.santoku.engine.shard.Shard;
import io.santoku.network.Connection;
import io.santoku.network.routing.Cluster;
import io.santoku.network.routing.Routing;
import io.santoku.network.routing.Standing;
import io.santoku.network.routing.Topology;
import io.santoku.redis.command.Awaited;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Flag;
import io.santoku.redis.command.Merge;
import io.santoku.redis.command.Origin;
import io.santoku.redis.command.Route;
import io.santoku.redis.command.ShardCursor;
import io.santoku.redis.data.ScanOptions;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;

/// Runs, for a client at the home store, the commands without keys that need other stores: the
/// shards', or that of the home's leader. The client's later commands wait.
public final class Errands {
  private static final int MAX_TRIES_TO_CATCH_UP = 50;
  private static final long CATCH_UP_RETRY_MILLIS = 100;

  private final Routing routing;
  private final Cluster cluster;

  public Errands(Routing routing) {
    this.routing = routing;
    this.cluster = routing.cluster();
  }

  /// Whether a well-formed request is one of those.
  public boolean include(Client client, Command command, Request request) {
    return client.origin != Origin.FORWARDED
        && command.needsOtherStores(request)
        && !(command.route() instanceof Route.HomeLeader
            && cluster.standing(Shard.HOME) == Standing.LEADS);
  }

  /// Leaves the client waiting for the reply, or throws an [ErrorReply].
  public void start(Call call, Command command, Request request) {
    Client client = call.client();
    byte[] message = Encoded.request(request);
    boolean isRepeatable = command.has(Flag.READONLY);
    Topology topology = cluster.topology();
    List<Integer> shards = shardsFor(client, cluster);
    if (topology.shards().isEmpty() && !(command.route() instanceof Route.HomeLeader)) {
      throw notFormed();
    } else if (command.route() instanceof Route.EveryShard(Merge merge)) {
      var merger = new Merger(command, merge, new int[0], client.reply.version());
      run(
          call,
          courier ->
              merger.whenAll(
                  shards.stream()
                      .map(shard -> courier.send(shard, message, isRepeatable))
                      .toList()));
    } else if (command.route() instanceof Route.ByCursor(int index)) {
      int from =
          ShardCursor.shardOf(ScanOptions.cursorAt(request, index), topology.shards().size());
      shards.stream()
          .filter(shard -> shard >= from)
          .findFirst()
          .ifPresentOrElse(
              shard -> run(call, courier -> courier.send(shard, message, isRepeatable)),
              () -> endScan(client.reply));
    } else {
      run(
          call,
          courier ->
              courier
                  .send(Shard.HOME, message, false)
                  .thenCompose(reply -> onceHere(client, reply)));
    }
  }

  static ErrorReply notFormed() {
    return new ErrorReply("CLUSTERDOWN The cluster has not formed yet");
  }

  /// Those that a command without keys covers. A cluster client asks every node, and adds up.
  static List<Integer> shardsFor(Client client, Cluster cluster) {
    Topology topology = cluster.topology();
    return IntStream.range(0, topology.shards().size())
        .filter(shard -> client.origin == Origin.ROUTED || isLedHere(shard, cluster, topology))
        .boxed()
        .toList();
  }

  private static boolean isLedHere(int shard, Cluster cluster, Topology topology) {
    Standing standing = cluster.standing(shard);
    return standing == Standing.LEADS
        || (standing == Standing.CHANGING
            && topology.self().equals(topology.copiesOf(shard).leader()));
  }

  private void run(Call call, Function<Courier, CompletableFuture<byte[]>> errand) {
    var courier = new Courier(call.client(), routing.forwarders());
    CompletableFuture<byte[]> result = errand.apply(courier);
    Connection connection = call.client().connection;
    var _ =
        result.whenComplete((_, _) -> {
          var _ = connection.schedule(courier::close, 0);
        });
    call.awaitElsewhere(
        new Awaited(
            result,
            (failure, reply) ->
                reply.encoded(
                    failure == null ? result.resultNow() : Encoded.error("ERR " + failure))));
  }

  private static void endScan(Reply reply) {
    reply.array(2);
    reply.bulk("0");
    reply.array(0);
  }

  /// Holds the leader's reply until this node has the change too. Even an error may rest on one.
  private static CompletableFuture<byte[]> onceHere(Client client, byte[] reply) {
    var isHere = new CompletableFuture<Boolean>();
    catchUp(client, isHere, Encoded.isError(reply) ? 1 : MAX_TRIES_TO_CATCH_UP);
    return isHere.thenApply(has ->
        has || Encoded.isError(reply)
            ? reply
            : Encoded.error("ERR The change has been made, but this node may not have it yet"));
  }

  private static void catchUp(Client client, CompletableFuture<Boolean> isHere, int tries) {
    Journal home = Objects.requireNonNull(client.server().store().journal());
    home.whenCurrent(isCurrent -> {
      if (isCurrent || tries == 1 || client.connection.isFinished()) {
        isHere.complete(isCurrent);
      } else {
        var _ =
            client.connection.schedule(
                () -> catchUp(client, isHere, tries - 1), CATCH_UP_RETRY_MILLIS);
      }
    });
  }
}
