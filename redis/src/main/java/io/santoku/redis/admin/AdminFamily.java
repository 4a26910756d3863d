package io.santoku.redis.admin;

import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandTable;
import java.util.List;

/// Every command about connections and the server.
public final class AdminFamily {
  public static final List<Command> ALL =
      CommandTable.join(
          ConnectionCommands.ALL,
          ClientCommands.ALL,
          ConfigCommands.ALL,
          FunctionCommands.ALL,
          MemoryCommands.ALL,
          IntrospectionCommands.ALL,
          PersistenceCommands.ALL,
          ServerCommands.ALL);

  private AdminFamily() {}
}
