package io.santoku.redis.string;

import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandTable;
import java.util.List;

/// Every command on strings.
public final class StringFamily {
  public static final List<Command> ALL =
      CommandTable.join(StringCommands.ALL, SubstringCommands.ALL, CounterCommands.ALL);

  private StringFamily() {}
}
