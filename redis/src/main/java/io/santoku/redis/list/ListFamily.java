package io.santoku.redis.list;

import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandTable;
import java.util.List;

/// Every command on lists.
public final class ListFamily {
  public static final List<Command> ALL =
      CommandTable.join(
          PushCommands.ALL,
          PopCommands.ALL,
          MoveCommands.ALL,
          IndexCommands.ALL,
          SearchCommands.ALL);

  private ListFamily() {}
}
