package io.santoku.redis.hash;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.HASH;

import io.santoku.engine.HashValue;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandBuilder;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Setting, reading and deleting fields by name. Setting a field removes its deadline.
final class FieldCommands {
  static final List<Command> ALL =
      List.of(
          setter("HSET key (field value)...", -4, KeyUse.UPDATE, "Sets fields of a hash.")
              .item(2)
              .handledBy((call, arguments, reply) -> reply.integer(set(call, arguments, "hset"))),
          setter("HMSET key (field value)...", -4, KeyUse.UPDATE, "Sets fields, and replies OK.")
              .item(2)
              .handledBy(FieldCommands::setAndConfirm),
          setter("HSETNX key field value", 4, KeyUse.EXTEND, "Sets a field unless it exists.")
              .item(2)
              .handledBy(FieldCommands::setIfAbsent),
          getter("HGET key field", 3, KeyUse.READ, "Returns the value of a field.")
              .item(2)
              .handledBy(FieldCommands::get),
          getter("HMGET key field...", -3, KeyUse.READ, "Returns the values of fields.")
              .item(2)
              .handledBy(FieldCommands::getEach),
          getter("HEXISTS key field", 3, KeyUse.INSPECT, "Says whether a hash has a field.")
              .item(2)
              .handledBy(FieldCommands::exists),
          getter("HSTRLEN key field", 3, KeyUse.INSPECT, "Returns the length of a field's value.")
              .item(2)
              .handledBy(FieldCommands::valueLength),
          getter("HLEN key", 2, KeyUse.INSPECT, "Returns the number of fields in a hash.")
              .handledBy((call, _, reply) -> reply.integer(Hashes.read(call).size())),
          HASH.command("HDEL key field...", "Deletes fields of a hash.")
              .arity(-3)
              .flags(WRITE, FAST)
              .key(1, KeyUse.REMOVE_PART)
              .item(2)
              .handledBy(FieldCommands::delete),
          HASH.command(
                  "HGETDEL key " + FieldList.USAGE,
                  "Returns the values of fields and deletes them.")
              .arity(-5)
              .flags(WRITE, FAST)
              .key(1, KeyUse.READ_AND_DELETE)
              .handledBy(FieldCommands::getAndDelete));

  private FieldCommands() {}

  private static CommandBuilder setter(String usage, int arity, KeyUse use, String summary) {
    return HASH.command(usage, summary).arity(arity).flags(WRITE, DENYOOM, FAST).key(1, use);
  }

  private static CommandBuilder getter(String usage, int arity, KeyUse use, String summary) {
    return HASH.command(usage, summary).arity(arity).flags(READONLY, FAST).key(1, use);
  }

  /// Returns how many of the fields are new.
  private static int set(Call call, Request arguments, String command) {
    if (arguments.count() % 2 != 0) {
      throw ErrorReply.wrongArity(command);
    }
    HashValue hash = Hashes.write(call);
    int added = 0;
    for (int i = 2; i < arguments.count(); i += 2) {
      Slice value = arguments.secondSlice(i + 1);
      added += hash.put(arguments.slice(i), value, NO_DEADLINE, Cause.HSET) ? 1 : 0;
    }
    return added;
  }

  private static void setAndConfirm(Call call, Request arguments, Reply reply) {
    set(call, arguments, "hmset");
    reply.ok();
  }

  private static void setIfAbsent(Call call, Request arguments, Reply reply) {
    HashValue hash = Hashes.write(call);
    Slice field = arguments.slice(2);
    boolean isAbsent = !hash.find(field);
    if (isAbsent) {
      hash.put(field, arguments.secondSlice(3), NO_DEADLINE, Cause.HSET);
    }
    reply.flag(isAbsent);
  }

  private static void get(Call call, Request arguments, Reply reply) {
    Hashes.replyWithValue(Hashes.read(call), arguments.slice(2), reply);
  }

  private static void getEach(Call call, Request arguments, Reply reply) {
    HashValue hash = Hashes.read(call);
    reply.array(arguments.count() - 2);
    for (int i = 2; i < arguments.count(); i++) {
      Hashes.replyWithValue(hash, arguments.slice(i), reply);
    }
  }

  private static void exists(Call call, Request arguments, Reply reply) {
    reply.flag(Hashes.read(call).find(arguments.slice(2)));
  }

  private static void valueLength(Call call, Request arguments, Reply reply) {
    HashValue hash = Hashes.read(call);
    reply.integer(hash.find(arguments.slice(2)) ? hash.value().length() : 0);
  }

  private static void delete(Call call, Request arguments, Reply reply) {
    HashValue hash = Hashes.write(call);
    int deleted = 0;
    for (int i = 2; i < arguments.count(); i++) {
      deleted += hash.remove(arguments.slice(i), Cause.HDEL) ? 1 : 0;
    }
    reply.integer(deleted);
  }

  private static void getAndDelete(Call call, Request arguments, Reply reply) {
    HashValue hash = Hashes.write(call);
    FieldList fields = FieldList.afterKey(arguments);
    reply.array(fields.count());
    for (int i = fields.first(); i < fields.end(); i++) {
      if (Hashes.replyWithValue(hash, arguments.slice(i), reply)) {
        hash.remove(arguments.slice(i), Cause.HDEL);
      }
    }
  }
}
