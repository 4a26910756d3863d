package io.santoku.redis.set;

import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandTable;
import java.util.List;

/// Every command on sets.
public final class SetFamily {
  public static final List<Command> ALL =
      CommandTable.join(MemberCommands.ALL, RandomMemberCommands.ALL, AlgebraCommands.ALL);

  private SetFamily() {}
}
