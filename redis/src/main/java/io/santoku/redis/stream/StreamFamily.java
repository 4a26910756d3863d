package io.santoku.redis.stream;

import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandTable;
import java.util.List;

/// Every command on streams.
public final class StreamFamily {
  public static final List<Command> ALL =
      CommandTable.join(
          AddCommands.ALL,
          RangeCommands.ALL,
          RemoveCommands.ALL,
          List.of(StreamRead.COMMAND, GroupRead.COMMAND),
          GroupCommands.ALL,
          PendingCommands.ALL,
          ClaimCommands.ALL,
          InfoCommands.ALL);

  private StreamFamily() {}
}
