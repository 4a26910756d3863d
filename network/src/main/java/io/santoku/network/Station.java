package io.santoku.network;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/// What one event loop keeps for one store. A connection is at one station at a time.
final class Station implements AutoCloseable {
  final Workspace workspace;
  private final Map<Class<?>, Worker.Local> locals = new HashMap<>();

  Station(Workspace workspace) {
    this.workspace = workspace;
  }

  <T extends Worker.Local> T local(Class<T> type, Function<Workspace, T> factory) {
    Worker.Local local = locals.get(type);
    if (local == null) {
      local = factory.apply(workspace);
      locals.put(type, local);
    }
    return type.cast(local);
  }

  @Override
  public void close() {
    locals.values().forEach(Worker.Local::close);
    workspace.close();
  }
}
