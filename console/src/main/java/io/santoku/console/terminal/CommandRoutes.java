package io.santoku.console.terminal;

import io.santoku.console.api.Route;
import java.util.List;

/// The command line.
public final class CommandRoutes {
  public static final List<Route<?, ?>> ALL = List.of();

  private CommandRoutes() {}
}
