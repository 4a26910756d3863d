package io.santoku.redis.zset;

import io.santoku.redis.command.Command;
import java.util.List;

/// Every command on sorted sets.
public final class SortedSetFamily {
  public static final List<Command> ALL = List.of();

  private SortedSetFamily() {}
}
