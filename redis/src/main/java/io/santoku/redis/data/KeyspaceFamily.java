package io.santoku.redis.data;

import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandTable;
import java.util.List;

/// Every command on keys of any type, and on whole databases.
public final class KeyspaceFamily {
  public static final List<Command> ALL =
      CommandTable.join(
          KeyCommands.ALL,
          ExpiryCommands.ALL,
          ScanCommands.ALL,
          ObjectCommands.ALL,
          DatabaseCommands.ALL,
          TransactionCommands.ALL);

  private KeyspaceFamily() {}
}
