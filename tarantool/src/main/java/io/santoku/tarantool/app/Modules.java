package io.santoku.tarantool.app;

import io.santoku.engine.space.Catalog;
import io.santoku.lua.HostFunction;
import java.util.HashMap;
import java.util.Map;

/// Gathers the host functions of this package's Lua files, and owns what those keep open.
final class Modules implements AutoCloseable {
  private final Map<String, HostFunction> functions = new HashMap<>();
  private final RemoteConnections connections;
  private final WebClient webClient;

  Modules(
      Scheduler scheduler, Catalog catalog, Application.Host host, Turn turn, Watchdog watchdog) {
    var tasks = new Tasks(scheduler);
    this.connections = new RemoteConnections(tasks);
    this.webClient = new WebClient(tasks);
    functions.putAll(new FiberFunctions(scheduler, host, turn, watchdog).functions());
    functions.putAll(new SessionFunctions(scheduler, turn).functions());
    functions.putAll(new ServerFunctions(catalog, host, turn, watchdog, tasks).functions());
    functions.putAll(new ReplicaFunctions(scheduler, catalog, turn, tasks).functions());
    functions.putAll(tasks.functions());
    functions.putAll(connections.functions());
    functions.putAll(webClient.functions());
    functions.putAll(Decimals.functions());
    functions.putAll(Utilities.functions());
  }

  Map<String, HostFunction> functions() {
    return functions;
  }

  @Override
  public void close() {
    connections.close();
    webClient.close();
  }
}
