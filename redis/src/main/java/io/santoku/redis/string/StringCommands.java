package io.santoku.redis.string;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.STRING;
import static io.santoku.redis.string.Strings.replyValue;

import io.santoku.engine.Entry;
import io.santoku.engine.effect.Cause;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Counts;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.command.Merge;
import io.santoku.redis.command.Trait;
import io.santoku.redis.data.Expiry;
import io.santoku.redis.data.ExpiryCommands;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Getting and setting whole strings.
public final class StringCommands {
  public static final List<Command> ALL =
      List.of(
          STRING
              .command("GET key", "Returns the string at a key.")
              .arity(2)
              .flags(READONLY, FAST)
              .key(1, KeyUse.READ)
              .handledBy(StringCommands::get),
          STRING
              .command(
                  "SET key value [NX|XX|"
                      + Comparison.USAGE
                      + "] [GET] ["
                      + Expiry.USAGE
                      + "|KEEPTTL]",
                  "Stores a string, replacing whatever the key held.")
              .arity(-3)
              .flags(WRITE, DENYOOM)
              .key(1, KeyUse.READ_AND_UPDATE)
              .keyUseFrom(StringCommands::keyUseOfSet)
              .traits(Trait.BRIEF)
              .handledBy(StringCommands::set),
          STRING
              .command("SETNX key value", "Stores a string if the key does not exist.")
              .arity(3)
              .flags(WRITE, DENYOOM, FAST)
              .key(1, KeyUse.CREATE)
              .handledBy(StringCommands::setAllIfAbsent),
          STRING
              .command("SETEX key seconds value", "Stores a string that expires in some seconds.")
              .arity(4)
              .flags(WRITE, DENYOOM)
              .key(1, KeyUse.OVERWRITE)
              .handledBy((call, arguments, reply) ->
                  setExpiring(call, arguments, reply, Expiry.SECONDS, "setex")),
          STRING
              .command(
                  "PSETEX key milliseconds value",
                  "Stores a string that expires in some milliseconds.")
              .arity(4)
              .flags(WRITE, DENYOOM)
              .key(1, KeyUse.OVERWRITE)
              .handledBy((call, arguments, reply) ->
                  setExpiring(call, arguments, reply, Expiry.MILLISECONDS, "psetex")),
          STRING
              .command("GETSET key value", "Stores a string and returns the one it replaces.")
              .arity(3)
              .flags(WRITE, DENYOOM, FAST)
              .key(1, KeyUse.READ_AND_UPDATE)
              .handledBy(StringCommands::getAndSet),
          STRING
              .command("GETDEL key", "Returns a string and deletes its key.")
              .arity(2)
              .flags(WRITE, FAST)
              .key(1, KeyUse.READ_AND_DELETE)
              .handledBy(StringCommands::getAndDelete),
          STRING
              .command(
                  "GETEX key [" + Expiry.USAGE + "|PERSIST]",
                  "Returns a string and changes its deadline.")
              .arity(-2)
              .flags(WRITE, FAST)
              .key(1, KeyUse.READ_AND_UPDATE)
              .handledBy(StringCommands::getAndExpire),
          STRING
              .command("MGET key...", "Returns the strings at several keys, as of one moment.")
              .arity(-2)
              .flags(READONLY, FAST)
              .keys(1, -1, 1, KeyUse.READ)
              .splitByShard(Merge.BY_KEY)
              .handledBy(StringCommands::getAll),
          STRING
              .command("MSET (key value)...", "Stores several strings at once.")
              .arity(-3)
              .flags(WRITE, DENYOOM)
              .keys(1, -1, 2, KeyUse.OVERWRITE)
              .handledBy(StringCommands::setAll),
          STRING
              .command(
                  "MSETNX (key value)...", "Stores several strings if none of the keys exists.")
              .arity(-3)
              .flags(WRITE, DENYOOM)
              .keys(1, -1, 2, KeyUse.CREATE)
              .handledBy(StringCommands::setAllIfAbsent),
          STRING
              .command(
                  "MSETEX numkeys (key value)... [NX|XX] [" + Expiry.USAGE + "|KEEPTTL]",
                  "Stores several strings with one deadline, or none of them.")
              .arity(-4)
              .flags(WRITE, DENYOOM)
              .countedKeys(1, 2, KeyUse.OVERWRITE)
              .handledBy(
                  (call, arguments, reply) -> reply.flag(setAllWithOptions(call, arguments))));

  private StringCommands() {}

  private static void get(Call call, Request arguments, Reply reply) {
    replyValue(Strings.read(call, 1), reply);
  }

  private static void set(Call call, Request arguments, Reply reply) {
    if (arguments.count() > 3) {
      setWithOptions(call, arguments, reply);
      return;
    }
    call.write(1).setString(arguments.slice(2), NO_DEADLINE, Cause.SET);
    reply.ok();
  }

  private static void setWithOptions(Call call, Request arguments, Reply reply) {
    SetOptions options = SetOptions.ofSet(call, arguments);
    Entry entry = options.returnsOld() ? Strings.read(call, 1) : call.write(1);
    boolean allowed = options.allow(entry, arguments);
    if (options.returnsOld()) {
      replyValue(entry, reply);
    }
    if (allowed && options.deadlineHasCome(call)) {
      Strings.deleteIfPresent(entry);
    } else if (allowed) {
      options.store(entry, arguments.slice(2));
    }
    if (!options.returnsOld()) {
      if (allowed) {
        reply.ok();
      } else {
        reply.nil();
      }
    }
  }

  private static KeyUse keyUseOfSet(Request arguments) {
    KeyUse use = KeyUse.OVERWRITE;
    for (int i = 3; i < arguments.count(); i++) {
      if (arguments.is(i, "get")) {
        return KeyUse.READ_AND_UPDATE;
      }
      if (Comparison.optionAt(arguments, i) != null) {
        use = KeyUse.UPDATE;
      }
    }
    return use;
  }

  private static void setExpiring(
      Call call, Request arguments, Reply reply, Expiry expiry, String command) {
    long deadline = expiry.positiveDeadline(arguments.integer(2), call, command);
    Strings.setExpiring(call.write(1), arguments.slice(3), deadline, Cause.SET);
    reply.ok();
  }

  private static void getAndSet(Call call, Request arguments, Reply reply) {
    Entry entry = Strings.read(call, 1);
    replyValue(entry, reply);
    entry.setString(arguments.slice(2), NO_DEADLINE, Cause.SET);
  }

  private static void getAndDelete(Call call, Request arguments, Reply reply) {
    Entry entry = Strings.read(call, 1);
    replyValue(entry, reply);
    Strings.deleteIfPresent(entry);
  }

  private static void getAndExpire(Call call, Request arguments, Reply reply) {
    boolean persists = false;
    Expiry expiry = null;
    int amountIndex = 0;
    for (int i = 2; i < arguments.count(); i++) {
      Expiry named = Expiry.optionAt(arguments, i);
      if (named != null && !persists && (expiry == null || expiry == named)) {
        expiry = named;
        amountIndex = ++i;
      } else if (arguments.is(i, "persist") && expiry == null) {
        persists = true;
      } else {
        throw ErrorReply.syntax();
      }
    }

    // As in Redis, a missing key is reported ahead of a bad amount.
    Entry entry = Strings.read(call, 1);
    if (entry.exists() && expiry != null) {
      long deadline = expiry.positiveDeadline(arguments.integer(amountIndex), call, "getex");
      replyValue(entry, reply);
      ExpiryCommands.expireAt(entry, deadline, call);
      return;
    }
    replyValue(entry, reply);
    if (persists && entry.deadline() != NO_DEADLINE) {
      entry.setDeadline(NO_DEADLINE, Cause.PERSIST);
    }
  }

  private static void getAll(Call call, Request arguments, Reply reply) {
    reply.array(arguments.count() - 1L);
    for (int i = 1; i < arguments.count(); i++) {
      replyValue(call.read(i), reply);
    }
  }

  private static void setAll(Call call, Request arguments, Reply reply) {
    requirePairs(arguments, "mset");
    setPairs(call, arguments);
    reply.ok();
  }

  private static void setAllIfAbsent(Call call, Request arguments, Reply reply) {
    requirePairs(arguments, "msetnx");
    for (int i = 1; i < arguments.count(); i += 2) {
      if (call.write(i).exists()) {
        reply.flag(false);
        return;
      }
    }
    setPairs(call, arguments);
    reply.flag(true);
  }

  private static boolean setAllWithOptions(Call call, Request arguments) {
    long count = Counts.between(1, Integer.MAX_VALUE, arguments, 1, "ERR invalid numkeys value");
    if (2 + 2 * count > arguments.count()) {
      throw new ErrorReply("ERR wrong number of key-value pairs");
    }
    int end = (int) (2 + 2 * count);
    SetOptions options = SetOptions.ofMsetex(call, arguments, end);
    for (int i = 2; i < end && options.isConditional(); i += 2) {
      if (!options.allow(call.write(i), arguments)) {
        return false;
      }
    }
    for (int i = 2; i < end; i += 2) {
      options.storeAmongSeveral(call.write(i), arguments.slice(i + 1));
    }
    return true;
  }

  private static void setPairs(Call call, Request arguments) {
    for (int i = 1; i < arguments.count(); i += 2) {
      call.write(i).setString(arguments.slice(i + 1), NO_DEADLINE, Cause.SET);
    }
  }

  private static void requirePairs(Request arguments, String command) {
    if (arguments.count() % 2 == 0) {
      throw ErrorReply.wrongArity(command);
    }
  }
}
