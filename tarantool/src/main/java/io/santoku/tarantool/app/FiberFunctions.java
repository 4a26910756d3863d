package io.santoku.tarantool.app;

import io.santoku.engine.space.Spaces;
import io.santoku.lua.HostFunction;
import io.santoku.lua.LuaStack;
import java.util.Map;
import java.util.Objects;

/// The host functions of `scheduler.lua` and `requests.lua`.
final class FiberFunctions {
  private final Scheduler scheduler;
  private final Application.Host host;
  private final Turn turn;
  private final Watchdog watchdog;

  FiberFunctions(Scheduler scheduler, Application.Host host, Turn turn, Watchdog watchdog) {
    this.scheduler = scheduler;
    this.host = host;
    this.turn = turn;
    this.watchdog = watchdog;
  }

  Map<String, HostFunction> functions() {
    return Map.of(
        "spawn", this::spawn,
        "wake", this::wake,
        "joined", this::joined,
        "is_stopping", this::isStopping,
        "admit_eval", this::admitEval,
        "admit_call", this::admitCall,
        "run_data_request", this::runDataRequest);
  }

  private int spawn(LuaStack stack) {
    stack.push((double) scheduler.spawn().id);
    return 1;
  }

  private int wake(LuaStack stack) {
    scheduler.wake((long) stack.number(1));
    return 0;
  }

  private int joined(LuaStack stack) {
    scheduler.joined();
    return 0;
  }

  private int isStopping(LuaStack stack) {
    stack.push(watchdog.hasFired());
    return 1;
  }

  /// Gives whether the client is trusted.
  private int admitEval(LuaStack stack) {
    int userId = scheduler.running().effectiveUserId;
    host.checkEval(enterForClient(userId), userId);
    stack.push(host.trustsClients());
    return 1;
  }

  /// Likewise.
  private int admitCall(LuaStack stack) {
    Fiber fiber = scheduler.running();
    int userId = fiber.effectiveUserId;
    fiber.effectiveUserId = host.checkCall(enterForClient(userId), userId, stack.unicode(1));
    stack.push(host.trustsClients());
    return 1;
  }

  /// Its code may look only at `box.space`, which a leader that has been deposed must not show.
  private Spaces enterForClient(int userId) {
    Spaces spaces = turn.enter(userId);
    if (spaces.transaction().store().isReplicated()) {
      spaces.dependOnSchema();
    }
    return spaces;
  }

  /// The door has admitted it.
  private int runDataRequest(LuaStack stack) {
    Fiber fiber = scheduler.running();
    Spaces spaces = turn.enter(fiber.effectiveUserId);
    stack.push(Objects.requireNonNull(Objects.requireNonNull(fiber.request).work()).apply(spaces));
    return 1;
  }
}
