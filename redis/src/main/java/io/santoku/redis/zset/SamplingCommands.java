package io.santoku.redis.zset;

import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Group.SORTED_SET;

import io.santoku.engine.SortedSetValue;
import io.santoku.engine.effect.ValueType;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Counts;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.data.ItemSampler;
import io.santoku.redis.data.ItemScan;
import io.santoku.redis.data.ScanOptions;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Reading some of the members, in no promised order.
final class SamplingCommands {
  static final List<Command> ALL =
      List.of(
          SORTED_SET
              .command(
                  "ZRANDMEMBER key [count [WITHSCORES]]", "Returns random members of a sorted set.")
              .arity(-2)
              .flags(READONLY)
              .key(1, KeyUse.READ)
              .handledBy(SamplingCommands::randomMembers),
          SORTED_SET
              .command(
                  "ZSCAN key cursor [MATCH pattern] [COUNT count]",
                  "Returns some members and their scores, and a cursor for the rest.")
              .arity(-3)
              .flags(READONLY)
              .key(1, KeyUse.READ)
              .handledBy((call, arguments, _) -> scan(call, arguments)));

  private SamplingCommands() {}

  private static void randomMembers(Call call, Request arguments, Reply reply) {
    if (arguments.count() > 2) {
      sample(call, arguments, reply);
      return;
    }
    SortedSetValue set = SortedSets.read(call, 1);
    if (set.random()) {
      reply.bulk(set.name());
    } else {
      reply.nil();
    }
  }

  private static void sample(Call call, Request arguments, Reply reply) {
    long count = Counts.signed(arguments, 2);
    boolean withScores = arguments.count() == 4 && arguments.is(3, "withscores");
    if (arguments.count() > 3 && !withScores) {
      throw ErrorReply.syntax();
    }
    if (withScores && Math.abs(count) > Long.MAX_VALUE / 2) {
      throw new ErrorReply("ERR value is out of range");
    }
    SortedSetValue set = SortedSets.read(call, 1);
    Listing listing = Listing.of(reply, withScores);
    if (count >= set.size()) {
      listing.reply(call, set, End.MAX, 0, set.size()); // In Redis's order.
      return;
    }
    var sampler =
        new ItemSampler(call, set, set::random, () -> Reply.bulkBytes(set.name().length()), count);
    listing.begin(call, sampler.size());
    sampler.forEach(() -> listing.add(call, set.name(), set.score()));
  }

  private static void scan(Call call, Request arguments) {
    long cursor = ScanOptions.cursorAt(arguments, 2);
    SortedSetValue set = SortedSets.read(call, 1);
    ItemScan.reply(
        call,
        arguments,
        cursor,
        ValueType.SORTED_SET,
        set,
        set::scan,
        found -> found.add(ScannedScores.of(call, set)));
  }
}
