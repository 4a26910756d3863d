package io.santoku.redis.dump;

import io.santoku.redis.command.Command;
import java.util.List;

/// Every command on serialized values.
public final class DumpFamily {
  public static final List<Command> ALL = List.of(Dump.COMMAND, Restore.COMMAND, Migration.COMMAND);

  private DumpFamily() {}
}
