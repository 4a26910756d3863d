package io.santoku.console.members;

import io.santoku.console.api.Route;
import java.util.List;

/// The map of a replica set or a cluster, and steering it.
public final class MemberRoutes {
  public static final List<Route<?, ?>> ALL = List.of();

  private MemberRoutes() {}
}
