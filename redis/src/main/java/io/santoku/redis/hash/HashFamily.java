package io.santoku.redis.hash;

import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandTable;
import java.util.List;

/// Every command on hashes.
public final class HashFamily {
  public static final List<Command> ALL =
      CommandTable.join(
          FieldCommands.ALL,
          ListingCommands.ALL,
          FieldCounterCommands.ALL,
          FieldExpiryCommands.ALL,
          ExpiringAccessCommands.ALL);

  private HashFamily() {}
}
