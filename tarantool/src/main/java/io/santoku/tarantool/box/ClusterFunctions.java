package io.santoku.tarantool.box;

import io.santoku.engine.shard.Shard;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.Messages;
import io.santoku.tarantool.app.Environment;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/// The host functions of `cluster.lua`. Those that reach a shard start a task.
final class ClusterFunctions {
  private final Environment environment;
  private final Shards shards;

  ClusterFunctions(Environment environment, Shards shards) {
    this.environment = environment;
    this.shards = shards;
  }

  void addTo(Map<String, Consumer<Call>> functions) {
    Shard own = Objects.requireNonNull(environment.catalog().store().shard());
    functions.put("shard_number", call -> call.give(own.number()));
    functions.put("shard_count", call -> call.give(shards.count()));
    functions.put("use_space", this::useSpace);
    functions.put(
        "call_by_key",
        call -> environment.await(access().call(call.bytes(1), call.bytes(2), call.bytes(3))));
    functions.put(
        "call_everywhere",
        call -> environment.await(access().callEverywhere(call.bytes(1), call.bytes(2))));
    functions.put(
        "send_command",
        call -> environment.await(access().command((int) call.integer(1), call.bytes(2))));
    functions.put("split", call -> Messages.split(call.bytes(1)).forEach(call.giveList()));
  }

  private void useSpace(Call call) {
    byte[] after = call.bytes(10);
    var use =
        new Shards.Use(
            Shards.Operation.valueOf(call.text(1)),
            environment.catalog().schema().space(call.integer(2)),
            call.integer(3),
            call.integer(4),
            call.bytes(5),
            call.bytes(6),
            call.bytes(7),
            call.integer(8),
            call.integer(9),
            after.length == 0 ? null : new MessageReader(after).readPayload());
    environment.await(access().use(use));
  }

  private Shards.Access access() {
    return shards.accessFor(environment.caller(), environment.effectiveUserId());
  }
}
