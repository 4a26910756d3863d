package io.santoku.console.overview;

import io.santoku.console.api.Route;
import java.util.List;

/// The figures that the console charts.
public final class OverviewRoutes {
  public static final List<Route<?, ?>> ALL = List.of();

  private OverviewRoutes() {}
}
