package io.santoku.redis.data;

import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.GENERIC;

import io.santoku.engine.Entry;
import io.santoku.engine.effect.Cause;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Category;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.command.Locking;
import io.santoku.redis.command.Merge;
import io.santoku.redis.command.Trait;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Deleting, finding, renaming and copying keys of any type.
public final class KeyCommands {
  public static final List<Command> ALL =
      List.of(
          GENERIC
              .command("DEL key...", "Deletes keys.")
              .arity(-2)
              .flags(WRITE)
              .keys(1, -1, 1, KeyUse.DELETE)
              .splitByShard(Merge.SUM)
              .handledBy(KeyCommands::delete),
          GENERIC
              .command("UNLINK key...", "Deletes keys, as DEL does.")
              .arity(-2)
              .flags(WRITE, FAST)
              .keys(1, -1, 1, KeyUse.DELETE)
              .splitByShard(Merge.SUM)
              .handledBy(KeyCommands::delete),
          GENERIC
              .command("DELPREFIX prefix", "Deletes every key that starts with a prefix.")
              .arity(2)
              .flags(WRITE)
              .categories(Category.DANGEROUS)
              .deletesPrefix(1)
              .locking(Locking.STEPS)
              .onEveryShard(Merge.SUM)
              .handledBy(KeyCommands::deletePrefix),
          GENERIC
              .command("EXISTS key...", "Counts the keys that exist.")
              .arity(-2)
              .flags(READONLY, FAST)
              .keys(1, -1, 1, KeyUse.INSPECT)
              .splitByShard(Merge.SUM)
              .handledBy((call, arguments, reply) -> reply.integer(count(call, arguments, false))),
          GENERIC
              .command("TOUCH key...", "Counts the keys that exist, and marks them as used.")
              .arity(-2)
              .flags(READONLY, FAST)
              .keys(1, -1, 1, KeyUse.INSPECT)
              .splitByShard(Merge.SUM)
              .handledBy((call, arguments, reply) -> reply.integer(count(call, arguments, true))),
          GENERIC
              .command("TYPE key", "Returns the type of the value at a key.")
              .arity(2)
              .flags(READONLY, FAST)
              .key(1, KeyUse.INSPECT)
              .handledBy(KeyCommands::type),
          GENERIC
              .command("RENAME key newkey", "Renames a key, replacing any key of the new name.")
              .arity(3)
              .flags(WRITE)
              .key(1, KeyUse.READ_AND_DELETE)
              .key(2, KeyUse.OVERWRITE)
              .handledBy(KeyCommands::rename),
          GENERIC
              .command("RENAMENX key newkey", "Renames a key if the new name is free.")
              .arity(3)
              .flags(WRITE, FAST)
              .key(1, KeyUse.READ_AND_DELETE)
              .key(2, KeyUse.CREATE)
              .handledBy((call, _, reply) -> reply.flag(moveIfFree(existing(call), sibling(call)))),
          GENERIC
              .command("MOVE key db", "Moves a key to another database, if it is free there.")
              .arity(3)
              .flags(WRITE, FAST)
              .key(1, KeyUse.READ_AND_UPDATE)
              .traits(Trait.OTHER_DATABASES)
              .handledBy(KeyCommands::move),
          GENERIC
              .command(
                  "COPY source destination [DB destination-db] [REPLACE]",
                  "Copies a value and its deadline to another key.")
              .arity(-3)
              .flags(WRITE, DENYOOM)
              .key(1, KeyUse.READ)
              .key(2, KeyUse.OVERWRITE)
              .traits(Trait.OTHER_DATABASES)
              .handledBy(KeyCommands::copy));

  private KeyCommands() {}

  private static void delete(Call call, Request arguments, Reply reply) {
    int deleted = 0;
    for (int i = 1; i < arguments.count(); i++) {
      Entry entry = call.peek(i);
      if (entry.exists()) {
        entry.delete(Cause.DEL);
        deleted++;
      }
    }
    reply.integer(deleted);
  }

  private static void deletePrefix(Call call, Request arguments, Reply reply) {
    if (arguments.length(1) == 0) {
      throw new ErrorReply("ERR the prefix is empty; use FLUSHDB to delete every key");
    }
    call.continueWith(new PrefixDeletion(call, arguments.slice(1)));
  }

  private static int count(Call call, Request arguments, boolean touches) {
    int existing = 0;
    for (int i = 1; i < arguments.count(); i++) {
      Entry entry = call.inspect(i);
      existing += entry.exists() ? 1 : 0;
      if (touches) {
        entry.touch();
      }
    }
    return existing;
  }

  private static void type(Call call, Request arguments, Reply reply) {
    Entry entry = call.inspect(1);
    reply.status(entry.exists() ? entry.type().label() : "none");
  }

  private static void rename(Call call, Request arguments, Reply reply) {
    Entry source = existing(call);
    Entry target = sibling(call);
    if (!source.isSameKeyAs(target)) {
      source.moveTo(target);
    }
    reply.ok();
  }

  private static void move(Call call, Request arguments, Reply reply) {
    call.refuseInCluster("ERR MOVE is not allowed in cluster mode");
    int database = call.databaseAt(2);
    if (database == call.client().database) {
      throw sameObjects();
    }
    reply.flag(moveIfFree(call.write(1), call.other(database, 1)));
  }

  private static boolean moveIfFree(Entry source, Entry target) {
    boolean moves = source.exists() && !target.exists();
    if (moves) {
      source.moveTo(target);
    }
    return moves;
  }

  private static void copy(Call call, Request arguments, Reply reply) {
    int database = call.client().database;
    boolean replaces = false;
    for (int i = 3; i < arguments.count(); i++) {
      if (arguments.is(i, "replace")) {
        replaces = true;
      } else if (arguments.isFollowed(i, "db")) {
        database = call.databaseAt(++i);
      } else {
        throw ErrorReply.syntax();
      }
    }
    Entry source = call.read(1);
    Entry target = call.other(database, 2);
    if (source.isSameKeyAs(target)) {
      throw sameObjects();
    }
    boolean copies = source.exists() && (replaces || !target.exists());
    if (copies) {
      source.copyTo(target);
    }
    reply.flag(copies);
  }

  private static Entry existing(Call call) {
    Entry entry = call.write(1);
    if (!entry.exists()) {
      throw new ErrorReply("ERR no such key");
    }
    return entry;
  }

  private static Entry sibling(Call call) {
    return call.other(call.client().database, 2);
  }

  private static ErrorReply sameObjects() {
    return new ErrorReply("ERR source and destination objects are the same");
  }
}
