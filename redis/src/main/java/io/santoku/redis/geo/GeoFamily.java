package io.santoku.redis.geo;

import io.santoku.redis.command.Command;
import java.util.List;

/// Every command on places.
public final class GeoFamily {
  public static final List<Command> ALL = List.of();

  private GeoFamily() {}
}
