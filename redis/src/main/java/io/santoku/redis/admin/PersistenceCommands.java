package io.santoku.redis.admin;

import static io.santoku.redis.command.Flag.ADMIN;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.LOADING;
import static io.santoku.redis.command.Flag.NOSCRIPT;
import static io.santoku.redis.command.Flag.NO_ASYNC_LOADING;
import static io.santoku.redis.command.Flag.NO_MULTI;
import static io.santoku.redis.command.Flag.STALE;
import static io.santoku.redis.command.Group.SERVER;

import io.santoku.redis.command.Awaited;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Category;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandBuilder;
import io.santoku.redis.command.Merge;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Asking for snapshots. There is one kind, which serves for both Redis's dump and its rewrite of
/// the log.
public final class PersistenceCommands {
  public static final List<Command> ALL =
      List.of(
          snapshot("SAVE", "Takes a snapshot and waits for it, while other clients are served.")
              .arity(1)
              .flags(NO_MULTI)
              .handledBy(PersistenceCommands::save),
          snapshot("BGSAVE [SCHEDULE]", "Starts a snapshot.")
              .arity(-1)
              .handledBy(PersistenceCommands::saveInBackground),
          snapshot("BGREWRITEAOF", "Starts a snapshot, after which older logs can go.")
              .arity(1)
              .handledBy(PersistenceCommands::rewriteLog),
          SERVER
              .command("LASTSAVE", "Returns the time of the last snapshot.")
              .arity(1)
              .flags(LOADING, STALE, FAST)
              .categories(Category.ADMIN, Category.DANGEROUS)
              .onEveryShard(Merge.LEAST)
              .handledBy((call, _, reply) ->
                  reply.integer(call.server().durability().status().lastSnapshotMillis() / 1000)));

  private PersistenceCommands() {}

  private static CommandBuilder snapshot(String usage, String summary) {
    return SERVER
        .command(usage, summary)
        .flags(ADMIN, NOSCRIPT, NO_ASYNC_LOADING)
        .onEveryShard(Merge.STATUS);
  }

  /// Redis refuses if a snapshot is under way. Here most start by themselves, so this one follows.
  private static void save(Call call, Request arguments, Reply reply) {
    call.await(Awaited.thenOk(call.server().durability().snapshot(), "ERR The snapshot failed: "));
  }

  private static void saveInBackground(Call call, Request arguments, Reply reply) {
    boolean schedules = arguments.count() == 2 && arguments.is(1, "schedule");
    if (arguments.count() > 1 && !schedules) {
      throw ErrorReply.syntax();
    }
    if (!schedules && isBusy(call)) {
      throw new ErrorReply("ERR Background save already in progress");
    }
    reply.status("Background saving " + start(call));
  }

  private static void rewriteLog(Call call, Request arguments, Reply reply) {
    reply.status("Background append only file rewriting " + start(call));
  }

  private static String start(Call call) {
    String outcome = isBusy(call) || call.isNested() ? "scheduled" : "started";
    var _ = call.server().durability().snapshot();
    return outcome;
  }

  private static boolean isBusy(Call call) {
    return call.server().durability().status().isSnapshotPending();
  }
}
