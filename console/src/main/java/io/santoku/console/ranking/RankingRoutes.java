package io.santoku.console.ranking;

import io.santoku.console.api.Route;
import java.util.List;

/// The biggest and the hottest keys.
public final class RankingRoutes {
  public static final List<Route<?, ?>> ALL = List.of();

  private RankingRoutes() {}
}
