package io.santoku.redis.data;

import static io.santoku.redis.command.Flag.ALLOW_BUSY;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.LOADING;
import static io.santoku.redis.command.Flag.NOSCRIPT;
import static io.santoku.redis.command.Flag.SKIP_SLOWLOG;
import static io.santoku.redis.command.Flag.STALE;
import static io.santoku.redis.command.Group.TRANSACTIONS;

import io.santoku.engine.Watcher;
import io.santoku.engine.shard.Slots;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandBuilder;
import io.santoku.redis.command.CommandQueue;
import io.santoku.redis.command.Denial;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.command.Locking;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;
import java.util.Objects;

/// `MULTI` and its kin. `EXEC` takes the locks of all its commands at once; as in Redis, an error
/// in one of them undoes nothing.
public final class TransactionCommands {
  public static final List<Command> ALL =
      List.of(
          control("MULTI", "Starts to queue commands for EXEC.")
              .arity(1)
              .immediate()
              .handledBy(TransactionCommands::multi),
          TRANSACTIONS
              .command("EXEC", "Runs the queued commands as one, unless a watched key has changed.")
              .arity(1)
              .flags(NOSCRIPT, LOADING, STALE, SKIP_SLOWLOG)
              .immediate()
              .locking(Locking.QUEUED)
              .handledBy(TransactionCommands::exec),
          control("DISCARD", "Forgets the queued commands and the watched keys.")
              .arity(1)
              .immediate()
              .handledBy(TransactionCommands::discard),
          control("WATCH key...", "Makes the next EXEC fail if any of these keys changes.")
              .arity(-2)
              .immediate()
              .keys(1, -1, 1, KeyUse.INSPECT)
              .handledBy(TransactionCommands::watch),
          control("UNWATCH", "Forgets the watched keys.")
              .arity(1)
              .handledBy(TransactionCommands::unwatch));

  private TransactionCommands() {}

  /// For an `EXEC` after a command that could not be queued.
  public static ErrorReply spoiled() {
    return new ErrorReply("EXECABORT Transaction discarded because of previous errors.");
  }

  /// For an `EXEC` that is itself refused.
  public static ErrorReply discardedBecauseOf(String error) {
    return new ErrorReply(
        "EXECABORT Transaction discarded because of: " + error.replaceFirst("^ERR ", ""));
  }

  public static ErrorReply watchInsideMulti() {
    return new ErrorReply("ERR WATCH inside MULTI is not allowed");
  }

  private static CommandBuilder control(String usage, String summary) {
    return TRANSACTIONS.command(usage, summary).flags(NOSCRIPT, LOADING, STALE, FAST, ALLOW_BUSY);
  }

  private static void multi(Call call, Request arguments, Reply reply) {
    if (call.client().queue() != null) {
      throw new ErrorReply("ERR MULTI calls can not be nested");
    }
    call.client().startQueue();
    reply.ok();
  }

  private static void exec(Call call, Request arguments, Reply reply) {
    Client client = call.client();
    try (CommandQueue queue = client.takeQueue()) {
      if (queue == null) {
        throw new ErrorReply("ERR EXEC without MULTI");
      }
      Watcher watcher = client.watcher();
      boolean intact = watcher == null || watcher.isIntact(call.transaction());
      client.stopWatching();
      if (queue.isSpoiled()) {
        throw spoiled();
      }
      if (intact) {
        reply.array(queue.size());
        queue.forEach(queued -> run(call, queued));
      } else {
        reply.nilArray();
      }
    }
  }

  private static void run(Call call, Request queued) {
    KnownCommand known = Objects.requireNonNull(call.server().commands().resolve(queued));
    String denial = call.denial(known, queued, Denial.Context.EXEC, true);
    if (denial == null) {
      call.runNested(known, queued);
    } else {
      call.refuse(new ErrorReply("NOPERM " + denial));
    }
  }

  private static void discard(Call call, Request arguments, Reply reply) {
    if (call.client().queue() == null) {
      throw new ErrorReply("ERR DISCARD without MULTI");
    }
    call.client().discardTransaction();
    reply.ok();
  }

  private static void watch(Call call, Request arguments, Reply reply) {
    if (call.client().queue() != null) {
      throw watchInsideMulti();
    }
    Watcher watcher =
        call.client().startWatching(Slots.of(arguments.address(1), arguments.length(1)));
    for (int i = 1; i < arguments.count(); i++) {
      watcher.watch(call.peek(i));
    }
    reply.ok();
  }

  private static void unwatch(Call call, Request arguments, Reply reply) {
    call.client().stopWatching();
    reply.ok();
  }
}
