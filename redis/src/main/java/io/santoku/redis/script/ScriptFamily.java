package io.santoku.redis.script;

import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandTable;
import java.util.List;

/// Every command about scripts and functions.
public final class ScriptFamily {
  public static final List<Command> ALL = CommandTable.join(EvalCommands.ALL, FunctionCommands.ALL);

  private ScriptFamily() {}
}
