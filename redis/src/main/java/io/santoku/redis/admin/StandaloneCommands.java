package io.santoku.redis.admin;

import static io.santoku.redis.command.Flag.ADMIN;
import static io.santoku.redis.command.Flag.BLOCKING;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.LOADING;
import static io.santoku.redis.command.Flag.NOSCRIPT;
import static io.santoku.redis.command.Flag.STALE;
import static io.santoku.redis.command.Group.CONNECTION;
import static io.santoku.redis.command.Group.SERVER;

import io.santoku.redis.command.Awaited;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Category;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.Timeouts;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/// What clients ask about replicas and modules, answered for a server that has none.
final class StandaloneCommands {
  static final List<Command> ALL =
      List.of(
          SERVER
              .command("ROLE", "Says that this server is a primary without replicas.")
              .arity(1)
              .flags(NOSCRIPT, LOADING, STALE, FAST)
              .categories(Category.ADMIN, Category.DANGEROUS)
              .handledBy(StandaloneCommands::role),
          CONNECTION
              .command("WAIT numreplicas timeout", "Waits for replicas, of which there are none.")
              .arity(3)
              .flags(BLOCKING)
              .handledBy(StandaloneCommands::waitForReplicas),
          CommandTable.container(SERVER, "MODULE", "Holds the commands about modules."),
          CommandTable.help(SERVER, "MODULE"),
          SERVER
              .command("MODULE|LIST", "Lists the modules, of which there are none.")
              .arity(2)
              .flags(ADMIN, NOSCRIPT)
              .handledBy((_, _, reply) -> reply.array(0)));

  private StandaloneCommands() {}

  private static void role(Call call, Request arguments, Reply reply) {
    reply.array(3);
    reply.bulk("master");
    reply.integer(0);
    reply.array(0);
  }

  private static void waitForReplicas(Call call, Request arguments, Reply reply) {
    long replicas = arguments.integer(1);
    long timeoutMillis = Timeouts.fromMillis(arguments, 2, call.nowMillis());
    if (replicas <= 0 || call.isNested()) {
      reply.integer(0);
    } else {
      call.await(
          Awaited.blocking(
              new CompletableFuture<>(),
              timeoutMillis == 0,
              timeoutMillis,
              (_, late) -> late.integer(0)));
    }
  }
}
