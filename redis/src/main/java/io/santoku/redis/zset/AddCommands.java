package io.santoku.redis.zset;

import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.SORTED_SET;
import static io.santoku.redis.zset.AddOptions.INCREMENTS;
import static io.santoku.redis.zset.AddOptions.NONE;
import static io.santoku.redis.zset.AddOptions.ONLY_EXISTING;
import static io.santoku.redis.zset.AddOptions.ONLY_GREATER;
import static io.santoku.redis.zset.AddOptions.ONLY_LESS;
import static io.santoku.redis.zset.AddOptions.ONLY_NEW;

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

/// Adding members and changing their scores.
final class AddCommands {
  static final List<Command> ALL =
      List.of(
          SORTED_SET
              .command(
                  "ZADD key [NX|XX] [GT|LT] [CH] [INCR] score member [score member ...]",
                  "Adds members to a sorted set, or changes their scores.")
              .arity(-4)
              .flags(WRITE, DENYOOM, FAST)
              .key(1, KeyUse.UPDATE)
              .item(-1)
              .handledBy(AddCommands::add),
          SORTED_SET
              .command("ZINCRBY key increment member", "Adds to a member's score.")
              .arity(4)
              .flags(WRITE, DENYOOM, FAST)
              .key(1, KeyUse.READ_AND_UPDATE)
              .item(3)
              .handledBy(AddCommands::incrementBy));

  private AddCommands() {}

  private static void add(Call call, Request arguments, Reply reply) {
    int options = NONE;
    int first = 2;
    for (; first < arguments.count(); first++) {
      int option = AddOptions.at(arguments, first);
      if (option == NONE) {
        break;
      }
      options |= option;
    }
    check(options, arguments.count() - first);
    if (AddOptions.has(options, INCREMENTS)) {
      increment(call, arguments, reply, first, options);
    } else {
      reply.integer(putAll(call, arguments, first, options));
    }
  }

  private static void check(int options, int wordsLeft) {
    if (wordsLeft == 0 || wordsLeft % 2 != 0) {
      throw ErrorReply.syntax();
    }
    if (AddOptions.hasSeveral(options, ONLY_NEW | ONLY_EXISTING)) {
      throw new ErrorReply("ERR XX and NX options at the same time are not compatible");
    }
    if (AddOptions.hasSeveral(options, ONLY_NEW | ONLY_GREATER | ONLY_LESS)) {
      throw new ErrorReply("ERR GT, LT, and/or NX options at the same time are not compatible");
    }
    if (AddOptions.has(options, INCREMENTS) && wordsLeft > 2) {
      throw new ErrorReply("ERR INCR option supports a single increment-element pair");
    }
  }

  /// Every score is checked before any is written. Those after the first are read twice, not kept.
  private static long putAll(Call call, Request arguments, int first, int options) {
    double firstScore = arguments.floating(first);
    for (int i = first + 2; i < arguments.count(); i += 2) {
      arguments.floating(i);
    }
    SortedSetValue set = SortedSets.write(call, 1);
    long counted = 0;
    for (int i = first; i < arguments.count(); i += 2) {
      double score = i == first ? firstScore : arguments.floating(i);
      counted += AddOptions.put(set, arguments.slice(i + 1), score, options) ? 1 : 0;
    }
    return counted;
  }

  private static void incrementBy(Call call, Request arguments, Reply reply) {
    if (AddOptions.at(arguments, 2) != NONE) {
      throw ErrorReply.syntax(); // Redis takes it for an option, and then misses the increment.
    }
    increment(call, arguments, reply, 2, NONE);
  }

  private static void increment(Call call, Request arguments, Reply reply, int index, int options) {
    double increment = arguments.floating(index);
    SortedSetValue set = SortedSets.write(call, 1);
    Slice member = arguments.slice(index + 1);
    boolean exists = set.find(member);
    double score = exists ? set.score() + increment : increment;
    if (exists ? !AddOptions.mayUpdate(options, set.score(), score) : !AddOptions.mayAdd(options)) {
      reply.nil();
      return;
    }
    if (Double.isNaN(score)) {
      throw new ErrorReply("ERR resulting score is not a number (NaN)");
    }
    set.put(member, score, Cause.ZINCR);
    DoubleText.reply(call, score);
  }
}
