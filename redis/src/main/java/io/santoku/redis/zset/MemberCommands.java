package io.santoku.redis.zset;

import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.SORTED_SET;

import io.santoku.engine.SortedSetValue;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.DoubleText;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Asking about members by name, and removing them.
final class MemberCommands {
  static final List<Command> ALL =
      List.of(
          SORTED_SET
              .command("ZCARD key", "Returns the number of members of a sorted set.")
              .arity(2)
              .flags(READONLY, FAST)
              .key(1, KeyUse.INSPECT)
              .handledBy((call, _, reply) -> reply.integer(SortedSets.read(call, 1).size())),
          SORTED_SET
              .command("ZSCORE key member", "Returns a member's score.")
              .arity(3)
              .flags(READONLY, FAST)
              .key(1, KeyUse.READ)
              .item(2)
              .handledBy(MemberCommands::score),
          SORTED_SET
              .command("ZMSCORE key member [member ...]", "Returns the scores of members.")
              .arity(-3)
              .flags(READONLY, FAST)
              .key(1, KeyUse.READ)
              .handledBy(MemberCommands::scores),
          SORTED_SET
              .command(
                  "ZRANK key member [WITHSCORE]",
                  "Returns a member's place, counted from the lowest score.")
              .arity(-3)
              .flags(READONLY, FAST)
              .key(1, KeyUse.READ)
              .item(2)
              .handledBy((call, arguments, reply) -> rank(call, arguments, reply, End.MIN)),
          SORTED_SET
              .command(
                  "ZREVRANK key member [WITHSCORE]",
                  "Returns a member's place, counted from the highest score.")
              .arity(-3)
              .flags(READONLY, FAST)
              .key(1, KeyUse.READ)
              .item(2)
              .handledBy((call, arguments, reply) -> rank(call, arguments, reply, End.MAX)),
          SORTED_SET
              .command("ZREM key member [member ...]", "Removes members from a sorted set.")
              .arity(-3)
              .flags(WRITE, FAST)
              .key(1, KeyUse.REMOVE_PART)
              .item(2)
              .handledBy(MemberCommands::remove));

  private MemberCommands() {}

  private static void score(Call call, Request arguments, Reply reply) {
    replyWithScore(call, SortedSets.read(call, 1), arguments.slice(2), reply);
  }

  private static void scores(Call call, Request arguments, Reply reply) {
    SortedSetValue set = SortedSets.read(call, 1);
    reply.array(arguments.count() - 2);
    for (int i = 2; i < arguments.count(); i++) {
      replyWithScore(call, set, arguments.slice(i), reply);
    }
  }

  private static void replyWithScore(Call call, SortedSetValue set, Slice member, Reply reply) {
    if (set.find(member)) {
      DoubleText.reply(call, set.score());
    } else {
      reply.nil();
    }
  }

  private static void rank(Call call, Request arguments, Reply reply, End from) {
    if (arguments.count() > 4) {
      throw ErrorReply.wrongArity(from == End.MIN ? "zrank" : "zrevrank");
    }
    boolean withScore = arguments.count() == 4;
    if (withScore && !arguments.is(3, "withscore")) {
      throw ErrorReply.syntax();
    }
    SortedSetValue set = SortedSets.read(call, 1);
    boolean exists = set.seek(arguments.slice(2));
    if (exists && withScore) {
      reply.array(2);
      reply.integer(from.rank(set, set.rank()));
      DoubleText.reply(call, set.score());
    } else if (exists) {
      reply.integer(from.rank(set, set.rank()));
    } else if (withScore) {
      reply.nilArray();
    } else {
      reply.nil();
    }
  }

  private static void remove(Call call, Request arguments, Reply reply) {
    SortedSetValue set = SortedSets.write(call, 1);
    long removed = 0;
    for (int i = 2; i < arguments.count(); i++) {
      removed += set.remove(arguments.slice(i), Cause.ZREM) ? 1 : 0;
    }
    reply.integer(removed);
  }
}
