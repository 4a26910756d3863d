package io.santoku.redis.string;

import io.santoku.redis.bitmap.BitFieldCommands;
import io.santoku.redis.bitmap.BitOperationCommand;
import io.santoku.redis.bitmap.BitmapCommands;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.hyperloglog.HyperLogLogCommands;
import java.util.List;

/// Every command on strings, which is what bitmaps and HyperLogLogs are too.
public final class StringFamily {
  public static final List<Command> ALL =
      CommandTable.join(
          StringCommands.ALL,
          SubstringCommands.ALL,
          CounterCommands.ALL,
          ComparisonCommands.ALL,
          BitmapCommands.ALL,
          BitOperationCommand.ALL,
          BitFieldCommands.ALL,
          HyperLogLogCommands.ALL);

  private StringFamily() {}
}
