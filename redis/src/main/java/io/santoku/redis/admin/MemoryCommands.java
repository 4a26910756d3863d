package io.santoku.redis.admin;

import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Group.SERVER;

import io.santoku.engine.Entry;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// `MEMORY`: where the memory goes.
final class MemoryCommands {
  static final List<Command> ALL =
      List.of(
          CommandTable.container(SERVER, "MEMORY", "Holds the commands about memory."),
          CommandTable.help(SERVER, "MEMORY"),
          SERVER
              .command(
                  "MEMORY|USAGE key [SAMPLES count]",
                  "Returns the bytes that a key and its value take.")
              .arity(-3)
              .flags(READONLY)
              .key(2, KeyUse.INSPECT)
              .handledBy(MemoryCommands::usage));

  private MemoryCommands() {}

  private static void usage(Call call, Request arguments, Reply reply) {
    for (int i = 3; i < arguments.count(); i += 2) {
      if (!arguments.isFollowed(i, "samples") || arguments.integer(i + 1) < 0) {
        throw ErrorReply.syntax();
      }
    }
    Entry entry = call.inspect(2);
    if (entry.exists()) {
      reply.integer(entry.footprintBytes());
    } else {
      reply.nil();
    }
  }
}
