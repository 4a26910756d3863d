package io.santoku.redis.admin;

import static io.santoku.redis.command.Flag.ADMIN;
import static io.santoku.redis.command.Flag.NOSCRIPT;
import static io.santoku.redis.command.Flag.NO_ASYNC_LOADING;
import static io.santoku.redis.command.Flag.STALE;
import static io.santoku.redis.command.Group.SERVER;

import io.santoku.redis.command.Awaited;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.ReplicaOf;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// `REPLICAOF`, under both of its names.
final class ReplicaOfCommands {
  static final List<Command> ALL = List.of(declare("REPLICAOF"), declare("SLAVEOF"));

  private ReplicaOfCommands() {}

  private static Command declare(String name) {
    return SERVER
        .command(
            name + " host port", "Makes this server a replica of another, or with NO ONE of none.")
        .arity(3)
        .flags(ADMIN, NOSCRIPT, STALE, NO_ASYNC_LOADING)
        .handledBy(ReplicaOfCommands::replicaOf);
  }

  private static void replicaOf(Call call, Request arguments, Reply reply) {
    call.refuseInCluster("ERR REPLICAOF not allowed in cluster mode.");
    InetSocketAddress primary = primaryIn(arguments);
    ReplicaOf following = call.server().host().replicaOf();
    if (primary != null && following.isFollowing(primary)) {
      reply.status("OK Already connected to specified master");
      return;
    }
    CompletableFuture<Void> changed = following.follow(primary);
    if (call.isNested()) {
      reply.ok();
      return;
    }
    call.await(Awaited.thenOk(changed, "ERR "));
  }

  private static @Nullable InetSocketAddress primaryIn(Request arguments) {
    if (arguments.is(1, "no") && arguments.is(2, "one")) {
      return null;
    }
    long port = arguments.isInteger(2) ? arguments.integer(2) : -1;
    if (port < 0 || port > 65_535) {
      throw new ErrorReply("ERR Invalid master port");
    } else if (!arguments.text(1).matches("[!-~]{1,255}")) {
      throw new ErrorReply("ERR Invalid master host");
    }
    return InetSocketAddress.createUnresolved(arguments.text(1), (int) port);
  }
}
