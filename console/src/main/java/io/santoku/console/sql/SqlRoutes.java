package io.santoku.console.sql;

import io.santoku.console.api.Route;
import java.util.List;

/// Spaces, their indexes, and SQL.
public final class SqlRoutes {
  public static final List<Route<?, ?>> ALL = List.of();

  private SqlRoutes() {}
}
