package io.santoku.console.clients;

import io.santoku.console.api.Route;
import java.util.List;

/// Clients and the slow log.
public final class ClientRoutes {
  public static final List<Route<?, ?>> ALL = List.of();

  private ClientRoutes() {}
}
