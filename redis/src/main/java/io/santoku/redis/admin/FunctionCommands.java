package io.santoku.redis.admin;

import static io.santoku.redis.command.Flag.NOSCRIPT;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.SCRIPTING;

import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// `FUNCTION`. No library can be loaded, so there is never one to delete.
final class FunctionCommands {
  static final List<Command> ALL =
      List.of(
          CommandTable.container(SCRIPTING, "FUNCTION", "Holds the commands about functions."),
          CommandTable.help(SCRIPTING, "FUNCTION"),
          SCRIPTING
              .command("FUNCTION|FLUSH [ASYNC|SYNC]", "Deletes every library of functions.")
              .arity(-2)
              .flags(WRITE, NOSCRIPT)
              .handledBy(FunctionCommands::flush));

  private FunctionCommands() {}

  private static void flush(Call call, Request arguments, Reply reply) {
    if (arguments.count() > 3) {
      throw ErrorReply.wrongSubcommandUse(arguments);
    }
    if (arguments.count() == 3 && !arguments.is(2, "sync") && !arguments.is(2, "async")) {
      throw new ErrorReply("ERR FUNCTION FLUSH only supports SYNC|ASYNC option");
    }
    reply.ok();
  }
}
