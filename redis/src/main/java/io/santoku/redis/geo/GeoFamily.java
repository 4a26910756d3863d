package io.santoku.redis.geo;

import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandTable;
import java.util.List;

/// Every command on places.
public final class GeoFamily {
  public static final List<Command> ALL = CommandTable.join(PlaceCommands.ALL, SearchCommands.ALL);

  private GeoFamily() {}
}
