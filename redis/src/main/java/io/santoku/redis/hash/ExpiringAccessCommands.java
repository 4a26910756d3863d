package io.santoku.redis.hash;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.HASH;
import static io.santoku.redis.hash.AccessOptions.KEEP_DEADLINE;

import io.santoku.engine.HashValue;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.data.Expiry;
import io.santoku.redis.hash.AccessOptions.Grammar;
import io.santoku.redis.hash.AccessOptions.Requirement;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Reading or setting fields, and changing their deadlines in the same step.
final class ExpiringAccessCommands {
  static final List<Command> ALL =
      List.of(
          HASH.command(
                  "HGETEX key [" + Expiry.USAGE + "|PERSIST] " + FieldList.USAGE,
                  "Returns the values of fields, and sets or removes their deadlines.")
              .arity(-5)
              .flags(WRITE, FAST)
              .key(1, KeyUse.READ_AND_UPDATE)
              .handledBy(ExpiringAccessCommands::get),
          HASH.command(
                  "HSETEX key [FNX|FXX] ["
                      + Expiry.USAGE
                      + "|KEEPTTL] FIELDS numfields (field value)...",
                  "Sets fields and their deadlines.")
              .arity(-6)
              .flags(WRITE, DENYOOM, FAST)
              .key(1, KeyUse.UPDATE)
              .handledBy((call, arguments, reply) -> reply.flag(set(call, arguments))));

  private ExpiringAccessCommands() {}

  private static void get(Call call, Request arguments, Reply reply) {
    HashValue hash = Hashes.write(call);
    AccessOptions options = AccessOptions.parse(call, arguments, Grammar.HGETEX);
    FieldList fields = options.fields();
    reply.array(fields.count());
    for (int i = fields.first(); i < fields.end(); i++) {
      Slice field = arguments.slice(i);
      if (!Hashes.replyWithValue(hash, field, reply)) {
        continue;
      }
      if (options.deadline() == NO_DEADLINE) {
        FieldDeadlines.persist(hash, field);
      } else if (options.deadline() != KEEP_DEADLINE) {
        FieldDeadlines.expire(hash, field, options.deadline(), call);
      }
    }
  }

  private static boolean set(Call call, Request arguments) {
    AccessOptions options = AccessOptions.parse(call, arguments, Grammar.HSETEX);
    HashValue hash = Hashes.write(call);
    FieldList pairs = options.fields();
    if (!meets(options.requirement(), hash, arguments, pairs)) {
      return false;
    }
    long deadline = options.deadline();
    boolean isTimed = deadline != KEEP_DEADLINE && deadline != NO_DEADLINE;
    if (isTimed && FieldDeadlines.hasCome(deadline, call)) {
      // Redis announces the setting as well as the deletion.
      putAll(hash, arguments, pairs, NO_DEADLINE);
      for (int i = pairs.first(); i < pairs.end(); i += 2) {
        hash.remove(arguments.slice(i), Cause.HDEL);
      }
    } else {
      putAll(hash, arguments, pairs, deadline);
      if (isTimed) {
        hash.note(Cause.HEXPIRE);
      }
    }
    return true;
  }

  private static void putAll(HashValue hash, Request arguments, FieldList pairs, long deadline) {
    for (int i = pairs.first(); i < pairs.end(); i += 2) {
      Slice field = arguments.slice(i);
      long own = deadline == KEEP_DEADLINE ? deadlineOf(hash, field) : deadline;
      hash.put(field, arguments.secondSlice(i + 1), own, Cause.HSET);
    }
  }

  private static boolean meets(
      Requirement requirement, HashValue hash, Request arguments, FieldList pairs) {
    for (int i = pairs.first(); i < pairs.end() && requirement != Requirement.NONE; i += 2) {
      if (hash.find(arguments.slice(i)) != (requirement == Requirement.ALL_PRESENT)) {
        return false;
      }
    }
    return true;
  }

  private static long deadlineOf(HashValue hash, Slice field) {
    return hash.find(field) ? hash.deadline() : NO_DEADLINE;
  }
}
