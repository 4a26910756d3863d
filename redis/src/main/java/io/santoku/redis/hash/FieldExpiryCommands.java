package io.santoku.redis.hash;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.HASH;

import io.santoku.engine.HashValue;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.data.Expiry;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;
import java.util.function.ToLongFunction;

/// Setting, reading and removing the deadlines of fields. Each reply has a number for each field.
final class FieldExpiryCommands {
  private static final int SECOND_MILLIS = 1000;

  static final List<Command> ALL =
      List.of(
          setter("hexpire", "seconds", Expiry.SECONDS, "Makes fields expire in some seconds."),
          setter(
              "hpexpire",
              "milliseconds",
              Expiry.MILLISECONDS,
              "Makes fields expire in some milliseconds."),
          setter(
              "hexpireat",
              "unix-time-seconds",
              Expiry.UNIX_SECONDS,
              "Makes fields expire at a time in seconds."),
          setter(
              "hpexpireat",
              "unix-time-milliseconds",
              Expiry.UNIX_MILLISECONDS,
              "Makes fields expire at a time in milliseconds."),
          getter(
              "HTTL", Call::nowMillis, SECOND_MILLIS, "Returns the seconds that fields have left."),
          getter("HPTTL", Call::nowMillis, 1, "Returns the milliseconds that fields have left."),
          getter("HEXPIRETIME", _ -> 0, SECOND_MILLIS, "Returns fields' deadlines in seconds."),
          getter("HPEXPIRETIME", _ -> 0, 1, "Returns fields' deadlines in milliseconds."),
          HASH.command("HPERSIST key " + FieldList.USAGE, "Removes the deadlines of fields.")
              .arity(-5)
              .flags(WRITE, FAST)
              .key(1, KeyUse.UPDATE)
              .handledBy(FieldExpiryCommands::persist));

  private static final int MISSING_FIELD = -2;
  private static final int NEVER_EXPIRES = -1;
  private static final int CONDITION_NOT_MET = 0;
  private static final int CHANGED = 1;
  private static final int DELETED = 2;

  private FieldExpiryCommands() {}

  private static Command setter(String name, String amount, Expiry expiry, String summary) {
    return HASH.command(name + " key " + amount + " [NX|XX|GT|LT] " + FieldList.USAGE, summary)
        .arity(-6)
        .flags(WRITE, FAST)
        .key(1, KeyUse.UPDATE)
        .handledBy((call, arguments, reply) -> expire(call, arguments, expiry, name, reply));
  }

  private static Command getter(
      String name, ToLongFunction<Call> originMillis, int unitMillis, String summary) {
    return HASH.command(name + " key " + FieldList.USAGE, summary)
        .arity(-5)
        .flags(READONLY, FAST)
        .key(1, KeyUse.READ)
        .handledBy((call, arguments, reply) ->
            report(call, arguments, originMillis.applyAsLong(call), unitMillis, reply));
  }

  private static void expire(
      Call call, Request arguments, Expiry expiry, String command, Reply reply) {
    HashValue hash = Hashes.write(call);
    long deadline = FieldDeadlines.at(call, arguments, 2, expiry, command);
    ExpireOptions options = ExpireOptions.parse(arguments);
    FieldList fields = options.fields();
    reply.array(fields.count());
    for (int i = fields.first(); i < fields.end(); i++) {
      Slice field = arguments.slice(i);
      if (!hash.find(field)) {
        reply.integer(MISSING_FIELD);
      } else if (!options.condition().allows(hash.deadline(), deadline)) {
        reply.integer(CONDITION_NOT_MET);
      } else {
        reply.integer(FieldDeadlines.expire(hash, field, deadline, call) ? CHANGED : DELETED);
      }
    }
  }

  /// As in Redis, and unlike for a key, times are rounded up and never zero: in its last
  /// millisecond a field can still be read, but is reported missing here.
  private static void report(
      Call call, Request arguments, long originMillis, int unitMillis, Reply reply) {
    HashValue hash = Hashes.read(call);
    FieldList fields = FieldList.afterKey(arguments);
    reply.array(fields.count());
    for (int i = fields.first(); i < fields.end(); i++) {
      if (!hash.find(arguments.slice(i)) || FieldDeadlines.hasCome(hash.deadline(), call)) {
        reply.integer(MISSING_FIELD);
      } else if (hash.deadline() == NO_DEADLINE) {
        reply.integer(NEVER_EXPIRES);
      } else {
        reply.integer(Math.ceilDiv(hash.deadline() - originMillis, unitMillis));
      }
    }
  }

  private static void persist(Call call, Request arguments, Reply reply) {
    HashValue hash = Hashes.write(call);
    FieldList fields = FieldList.afterKey(arguments);
    reply.array(fields.count());
    for (int i = fields.first(); i < fields.end(); i++) {
      Slice field = arguments.slice(i);
      if (hash.find(field)) {
        reply.integer(FieldDeadlines.persist(hash, field) ? CHANGED : NEVER_EXPIRES);
      } else {
        reply.integer(MISSING_FIELD);
      }
    }
  }
}
