package io.santoku.tarantool.app;

import io.santoku.lua.HostFunction;
import java.util.HashMap;
import java.util.Map;

/// Gathers the host functions of this package's Lua files.
final class Modules implements AutoCloseable {
  private final Map<String, HostFunction> functions = new HashMap<>();

  Modules(Scheduler scheduler, Application.Host host, Turn turn, Watchdog watchdog) {
    functions.putAll(new FiberFunctions(scheduler, host, turn, watchdog).functions());
    functions.putAll(Decimals.functions());
    functions.putAll(Utilities.functions());
  }

  Map<String, HostFunction> functions() {
    return functions;
  }

  @Override
  public void close() {}
}
