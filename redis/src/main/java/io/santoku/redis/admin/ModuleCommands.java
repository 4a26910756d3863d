package io.santoku.redis.admin;

import static io.santoku.redis.command.Flag.ADMIN;
import static io.santoku.redis.command.Flag.NOSCRIPT;
import static io.santoku.redis.command.Group.SERVER;

import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandTable;
import java.util.List;

/// What clients ask about modules, answered for a server that has none.
final class ModuleCommands {
  static final List<Command> ALL =
      List.of(
          CommandTable.container(SERVER, "MODULE", "Holds the commands about modules."),
          CommandTable.help(SERVER, "MODULE"),
          SERVER
              .command("MODULE|LIST", "Lists the modules, of which there are none.")
              .arity(2)
              .flags(ADMIN, NOSCRIPT)
              .handledBy((_, _, reply) -> reply.array(0)));

  private ModuleCommands() {}
}
