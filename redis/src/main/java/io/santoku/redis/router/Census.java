package io.santoku.redis.router;

import io.santoku.engine.Store;
import io.santoku.network.routing.Routing;
import io.santoku.network.routing.ShardCalls;
import io.santoku.redis.command.Awaited;
import io.santoku.redis.command.Call;
import io.santoku.redis.protocol.ErrorReply;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/// Gathers the figures of the data that a client sees: the store's, or in a cluster the shards'.
public final class Census {
  private static final String SERVICE = "redis-figures";

  /// Short, since clients send `INFO` to see whether a node is well.
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private Census() {}

  /// Has this node answer for the shards that it leads.
  public static void serve(ShardCalls calls, IntFunction<Store> stores) {
    calls.handle(
        SERVICE,
        (shard, _) ->
            CompletableFuture.completedFuture(DataFigures.of(stores.apply(shard)).encode()));
  }

  /// Calls one of the two to write the reply or throw an [ErrorReply], perhaps after the handler
  /// has returned. `lacking` is told why there are no figures.
  public static void take(Call call, Consumer<DataFigures> report, Consumer<String> lacking) {
    Routing routing = call.server().host().routing();
    if (routing == null) {
      report.accept(DataFigures.of(call.server().store()));
      return;
    } else if (call.isNested()) {
      lacking.accept("a transaction or a script runs on one shard");
      return;
    }
    CompletableFuture<DataFigures> total = CompletableFuture.completedFuture(DataFigures.NONE);
    for (int shard : Errands.shardsFor(call.client(), routing.cluster())) {
      total =
          total.thenCombine(
              routing
                  .calls()
                  .call(shard, SERVICE, new byte[0], true, PATIENCE)
                  .thenApply(DataFigures::decode),
              DataFigures::plus);
    }
    CompletableFuture<DataFigures> all = total;
    call.awaitElsewhere(
        new Awaited(
            all,
            (failure, _) -> {
              if (failure == null) {
                report.accept(all.resultNow());
              } else {
                lacking.accept(failure);
              }
            }));
  }

  /// For a client that has asked for what is `lacking`.
  public static ErrorReply refusal(String what, String reason) {
    return new ErrorReply("ERR " + what + " cannot cover the shards: " + reason);
  }
}
