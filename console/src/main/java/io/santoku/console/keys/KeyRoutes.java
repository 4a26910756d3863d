package io.santoku.console.keys;

import io.santoku.console.api.Route;
import java.util.List;

/// Browsing and editing keys.
public final class KeyRoutes {
  public static final List<Route<?, ?>> ALL = List.of();

  private KeyRoutes() {}
}
