package io.santoku.redis.set;

import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.SET;

import io.santoku.engine.Entry;
import io.santoku.engine.SetValue;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.data.ItemScan;
import io.santoku.redis.data.ScanOptions;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Adding, removing, testing and listing the members of a set.
final class MemberCommands {
  static final List<Command> ALL =
      List.of(
          SET.command("SADD key member...", "Adds members to a set.")
              .arity(-3)
              .flags(WRITE, DENYOOM, FAST)
              .key(1, KeyUse.EXTEND)
              .item(2)
              .handledBy(MemberCommands::add),
          SET.command("SREM key member...", "Removes members from a set.")
              .arity(-3)
              .flags(WRITE, FAST)
              .key(1, KeyUse.REMOVE_PART)
              .item(2)
              .handledBy(MemberCommands::remove),
          SET.command("SMOVE source destination member", "Moves a member to another set.")
              .arity(4)
              .flags(WRITE, FAST)
              .key(1, KeyUse.READ_AND_DELETE)
              .key(2, KeyUse.EXTEND)
              .handledBy((call, arguments, reply) -> reply.flag(move(call, arguments))),
          SET.command("SCARD key", "Returns the number of members in a set.")
              .arity(2)
              .flags(READONLY, FAST)
              .key(1, KeyUse.INSPECT)
              .handledBy((call, _, reply) -> reply.integer(Sets.read(call).size())),
          SET.command("SISMEMBER key member", "Says whether a set has a member.")
              .arity(3)
              .flags(READONLY, FAST)
              .key(1, KeyUse.INSPECT)
              .item(2)
              .handledBy(MemberCommands::test),
          SET.command("SMISMEMBER key member...", "Says which of some members a set has.")
              .arity(-3)
              .flags(READONLY, FAST)
              .key(1, KeyUse.READ)
              .handledBy(MemberCommands::testEach),
          SET.command("SMEMBERS key", "Returns every member of a set.")
              .arity(2)
              .flags(READONLY)
              .key(1, KeyUse.READ)
              .handledBy((call, _, reply) -> Sets.replyWithMembers(Sets.read(call), reply)),
          SET.command(
                  "SSCAN key cursor [MATCH pattern] [COUNT count]",
                  "Returns the next few members of a set.")
              .arity(-3)
              .flags(READONLY)
              .key(1, KeyUse.READ)
              .handledBy((call, arguments, _) -> scan(call, arguments)));

  private MemberCommands() {}

  private static void add(Call call, Request arguments, Reply reply) {
    SetValue set = Sets.write(call);
    int added = 0;
    for (int i = 2; i < arguments.count(); i++) {
      added += set.add(arguments.slice(i), Cause.SADD) ? 1 : 0;
    }
    reply.integer(added);
  }

  private static void remove(Call call, Request arguments, Reply reply) {
    SetValue set = Sets.write(call);
    int removed = 0;
    for (int i = 2; i < arguments.count(); i++) {
      removed += set.remove(arguments.slice(i), Cause.SREM) ? 1 : 0;
    }
    reply.integer(removed);
  }

  private static boolean move(Call call, Request arguments) {
    Entry from = call.write(1);
    Entry to = call.other(call.client().database, 2);
    if (!from.exists()) {
      return false;
    }
    SetValue source = Sets.open(call, from);
    SetValue target = Sets.openSecond(call, to);
    Slice member = arguments.slice(3);
    boolean isMember = source.find(member);
    if (isMember && !from.isSameKeyAs(to)) {
      // Added first, so that a lack of memory cannot lose it, but announced last, as in Redis.
      boolean isNew = target.add(member, Cause.NONE);
      source.remove(member, Cause.SREM);
      if (isNew) {
        target.note(Cause.SADD);
      }
    }
    return isMember;
  }

  private static void test(Call call, Request arguments, Reply reply) {
    reply.flag(Sets.read(call).find(arguments.slice(2)));
  }

  private static void testEach(Call call, Request arguments, Reply reply) {
    SetValue set = Sets.read(call);
    reply.array(arguments.count() - 2);
    for (int i = 2; i < arguments.count(); i++) {
      reply.flag(set.find(arguments.slice(i)));
    }
  }

  private static void scan(Call call, Request arguments) {
    long cursor = ScanOptions.cursorAt(arguments, 2);
    SetValue set = Sets.read(call);
    ItemScan.reply(call, arguments, cursor, ValueType.SET, set, set::scan, _ -> {});
  }
}
