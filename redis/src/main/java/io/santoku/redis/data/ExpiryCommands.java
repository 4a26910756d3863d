package io.santoku.redis.data;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.GENERIC;

import io.santoku.engine.Entry;
import io.santoku.engine.effect.Cause;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Setting, reading and removing the deadlines of keys.
public final class ExpiryCommands {
  public static final List<Command> ALL =
      List.of(
          setter("expire", "seconds", Expiry.SECONDS, "Makes a key expire in some seconds."),
          setter(
              "pexpire",
              "milliseconds",
              Expiry.MILLISECONDS,
              "Makes a key expire in some milliseconds."),
          setter(
              "expireat",
              "unix-time-seconds",
              Expiry.UNIX_SECONDS,
              "Makes a key expire at a time in seconds."),
          setter(
              "pexpireat",
              "unix-time-milliseconds",
              Expiry.UNIX_MILLISECONDS,
              "Makes a key expire at a time in milliseconds."),
          getter("TTL key", Expiry.SECONDS, "Returns the seconds that a key has left."),
          getter("PTTL key", Expiry.MILLISECONDS, "Returns the milliseconds that a key has left."),
          getter("EXPIRETIME key", Expiry.UNIX_SECONDS, "Returns a key's deadline in seconds."),
          getter(
              "PEXPIRETIME key",
              Expiry.UNIX_MILLISECONDS,
              "Returns a key's deadline in milliseconds."),
          GENERIC
              .command("PERSIST key", "Removes a key's deadline.")
              .arity(2)
              .flags(WRITE, FAST)
              .key(1, KeyUse.UPDATE)
              .handledBy(ExpiryCommands::persist));

  private static final long MISSING_KEY = -2;
  private static final long NEVER_EXPIRES = -1;

  private ExpiryCommands() {}

  /// Gives an existing key a deadline, or deletes it if that has come.
  public static void expireAt(Entry entry, long deadline, Call call) {
    if (call.transaction().isDue(deadline)) {
      entry.delete(Cause.DEL);
    } else {
      entry.setDeadline(deadline, Cause.EXPIRE);
    }
  }

  private static Command setter(String name, String amount, Expiry expiry, String summary) {
    return GENERIC
        .command(name + " key " + amount + " [NX|XX|GT|LT]", summary)
        .arity(-3)
        .flags(WRITE, FAST)
        .key(1, KeyUse.UPDATE)
        .handledBy((call, arguments, reply) -> reply.flag(expire(call, arguments, expiry, name)));
  }

  private static Command getter(String usage, Expiry expiry, String summary) {
    return GENERIC
        .command(usage, summary)
        .arity(2)
        .flags(READONLY, FAST)
        .key(1, KeyUse.READ)
        .handledBy((call, _, reply) -> reply.integer(timeLeft(call, expiry)));
  }

  private static boolean expire(Call call, Request arguments, Expiry expiry, String command) {
    boolean ifNone = false;
    boolean ifAny = false;
    boolean ifLater = false;
    boolean ifSooner = false;
    for (int i = 3; i < arguments.count(); i++) {
      if (arguments.is(i, "nx")) {
        ifNone = true;
      } else if (arguments.is(i, "xx")) {
        ifAny = true;
      } else if (arguments.is(i, "gt")) {
        ifLater = true;
      } else if (arguments.is(i, "lt")) {
        ifSooner = true;
      } else {
        throw new ErrorReply("ERR Unsupported option " + arguments.excerpt(i));
      }
    }
    if (ifNone && (ifAny || ifLater || ifSooner)) {
      throw new ErrorReply("ERR NX and XX, GT or LT options at the same time are not compatible");
    }
    if (ifLater && ifSooner) {
      throw new ErrorReply("ERR GT and LT options at the same time are not compatible");
    }
    long deadline = expiry.deadline(arguments.integer(2), call, command);

    Entry entry = call.write(1);
    long current = entry.deadline();
    boolean refused =
        current == NO_DEADLINE
            ? ifAny || ifLater
            : ifNone || (ifLater && deadline <= current) || (ifSooner && deadline >= current);
    if (!entry.exists() || refused) {
      return false;
    }
    expireAt(entry, deadline, call);
    return true;
  }

  private static long timeLeft(Call call, Expiry expiry) {
    Entry entry = call.inspect(1);
    if (!entry.exists()) {
      return MISSING_KEY;
    }
    return entry.deadline() == NO_DEADLINE ? NEVER_EXPIRES : expiry.amount(entry.deadline(), call);
  }

  private static void persist(Call call, Request arguments, Reply reply) {
    Entry entry = call.write(1);
    boolean hadDeadline = entry.deadline() != NO_DEADLINE;
    if (hadDeadline) {
      entry.setDeadline(NO_DEADLINE, Cause.PERSIST);
    }
    reply.flag(hadDeadline);
  }
}
