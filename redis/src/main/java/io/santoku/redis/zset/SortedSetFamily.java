package io.santoku.redis.zset;

import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandTable;
import java.util.List;

/// Every command on sorted sets.
public final class SortedSetFamily {
  public static final List<Command> ALL =
      CommandTable.join(
          AddCommands.ALL,
          MemberCommands.ALL,
          RangeCommands.ALL,
          IntervalCommands.ALL,
          PopCommands.ALL,
          AlgebraCommands.ALL,
          SamplingCommands.ALL);

  private SortedSetFamily() {}
}
