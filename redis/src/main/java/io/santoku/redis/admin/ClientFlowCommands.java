package io.santoku.redis.admin;

import static io.santoku.redis.admin.ClientCommands.client;
import static io.santoku.redis.command.Flag.ADMIN;

import io.santoku.redis.command.Awaited;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Locking;
import io.santoku.redis.command.Pause;
import io.santoku.redis.command.ReplyMode;
import io.santoku.redis.command.Timeouts;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// The parts of `CLIENT` that hold clients back, release them and silence their replies.
final class ClientFlowCommands {
  static final List<Command> ALL =
      List.of(
          client("PAUSE timeout [WRITE|ALL]", -3, "Makes writes, or all commands, wait a while.")
              .flags(ADMIN)
              .locking(Locking.EXCLUSIVE)
              .handledBy(ClientFlowCommands::pause),
          client("UNPAUSE", 2, "Ends a pause.").flags(ADMIN).handledBy(ClientFlowCommands::unpause),
          client("UNBLOCK client-id [TIMEOUT|ERROR]", -3, "Ends a client's blocking command.")
              .flags(ADMIN)
              .notOnRouter("its clients block on other nodes")
              .handledBy(ClientFlowCommands::unblock),
          client("REPLY (ON|OFF|SKIP)", 3, "Says which of this client's commands to answer.")
              .handledBy(ClientFlowCommands::setReplyMode));

  private ClientFlowCommands() {}

  private static void pause(Call call, Request arguments, Reply reply) {
    boolean onlyWrites =
        chooses(arguments, "write", "all", "ERR CLIENT PAUSE mode must be WRITE or ALL");
    long millis = Timeouts.fromMillis(arguments, 2, call.nowMillis());
    Pause.Scope scope = onlyWrites ? Pause.Scope.WRITES : Pause.Scope.EVERYTHING;
    call.server().pause().begin(scope, millis, call.client().connection);
    reply.ok();
  }

  private static void unpause(Call call, Request arguments, Reply reply) {
    call.server().pause().end();
    reply.ok();
  }

  private static void unblock(Call call, Request arguments, Reply reply) {
    boolean withError =
        chooses(
            arguments, "error", "timeout", "ERR CLIENT UNBLOCK reason should be TIMEOUT or ERROR");
    Client target = Client.withId(call.server().network(), arguments.integer(2));
    Awaited awaited = target == null ? null : target.awaited();
    reply.flag(awaited != null && awaited.unblock(withError));
  }

  private static void setReplyMode(Call call, Request arguments, Reply reply) {
    Client client = call.client();
    if (arguments.is(2, "on")) {
      client.setReplyMode(ReplyMode.ON);
      reply.ok();
    } else if (arguments.is(2, "off")) {
      client.setReplyMode(ReplyMode.OFF);
    } else if (!arguments.is(2, "skip")) {
      throw ErrorReply.syntax();
    } else if (client.replyMode != ReplyMode.OFF) {
      client.setReplyMode(ReplyMode.SKIP_NEXT);
    }
  }

  /// Whether the optional last word is `other` and not `usual`.
  private static boolean chooses(Request arguments, String other, String usual, String error) {
    if (arguments.count() > 4) {
      throw ErrorReply.wrongSubcommandUse(arguments);
    }
    if (arguments.count() == 3 || arguments.is(3, usual)) {
      return false;
    }
    if (!arguments.is(3, other)) {
      throw new ErrorReply(error);
    }
    return true;
  }
}
