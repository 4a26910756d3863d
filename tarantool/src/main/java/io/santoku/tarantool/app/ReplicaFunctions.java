package io.santoku.tarantool.app;

import io.santoku.engine.Store;
import io.santoku.engine.effect.Journal;
import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.Messages;
import io.santoku.lua.HostFunction;
import io.santoku.lua.LuaStack;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/// The host functions that tell Lua how its node stands in a replica set.
final class ReplicaFunctions {
  private final Scheduler scheduler;
  private final Catalog catalog;
  private final Store store;
  private final Turn turn;
  private final Tasks tasks;

  ReplicaFunctions(Scheduler scheduler, Catalog catalog, Turn turn, Tasks tasks) {
    this.scheduler = scheduler;
    this.catalog = catalog;
    this.store = catalog.store();
    this.turn = turn;
    this.tasks = tasks;
  }

  Map<String, HostFunction> functions() {
    return Map.of(
        "is_replicated", stack -> give(stack, store.isReplicated()),
        "is_read_only", stack -> give(stack, store.isReadOnly(Store.SYSTEM_DATABASE)),
        "is_shard", stack -> give(stack, catalog.isOfShard()),
        "has_whole_schema", this::hasWholeSchema,
        "awaits_verdict", stack -> give(stack, spaces().awaitsVerdict()),
        "is_awaited", this::isAwaited,
        "admit_requests", this::admitRequests,
        "take_turn", this::takeTurn,
        "check_not_in_doubt", this::checkNotInDoubt,
        "ask_if_current", this::askIfCurrent);
  }

  /// No other node's change of the schema is applied until the fiber yields.
  private int takeTurn(LuaStack stack) {
    spaces();
    return 0;
  }

  private int hasWholeSchema(LuaStack stack) {
    StartGate gate = scheduler.gate;
    return give(stack, gate == null || gate.hasWholeSchema(spaces()));
  }

  private int isAwaited(LuaStack stack) {
    StartGate gate = scheduler.gate;
    return give(stack, gate != null && gate.isAwaited());
  }

  private int admitRequests(LuaStack stack) {
    scheduler.setGateOpen(stack.isTrue(1));
    return 0;
  }

  private Spaces spaces() {
    return turn.enter(scheduler.running().effectiveUserId);
  }

  private int checkNotInDoubt(LuaStack stack) {
    Fiber fiber = scheduler.running();
    BoxException refusal = fiber.refusal;
    fiber.refusal = null;
    if (refusal != null) {
      throw refusal;
    } else if (fiber.isInDoubt) {
      throw new BoxException(
          ErrorCode.SYNC_QUORUM_TIMEOUT.number(),
          "This node stopped leading before a majority had the write, which may or may not last");
    }
    return 0;
  }

  /// A task, which gives whether the node has caught up with a leader that has made the schema.
  private int askIfCurrent(LuaStack stack) {
    Journal journal = Objects.requireNonNull(store.journal());
    var answer = new CompletableFuture<byte[]>();
    journal.whenCurrent(
        isCurrent -> answer.complete(Messages.encode(isCurrent && catalog.isFilled())));
    tasks.follow(answer);
    return 0;
  }

  private static int give(LuaStack stack, boolean value) {
    stack.push(value);
    return 1;
  }
}
