package io.santoku.redis.zset;

import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.SORTED_SET;

import io.santoku.engine.SortedSetValue;
import io.santoku.engine.effect.Cause;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Counting and removing the members between two bounds.
final class IntervalCommands {
  static final List<Command> ALL =
      List.of(
          counting("ZCOUNT key min max", "Counts the members in a range of scores.", Bounds.SCORE),
          counting(
              "ZLEXCOUNT key min max", "Counts the members in a range of names.", Bounds.MEMBER),
          removing(
              "ZREMRANGEBYRANK key start stop",
              "Removes the members in a range of ranks.",
              Bounds.RANK,
              Cause.ZREMRANGEBYRANK),
          removing(
              "ZREMRANGEBYSCORE key min max",
              "Removes the members in a range of scores.",
              Bounds.SCORE,
              Cause.ZREMRANGEBYSCORE),
          removing(
              "ZREMRANGEBYLEX key min max",
              "Removes the members in a range of names.",
              Bounds.MEMBER,
              Cause.ZREMRANGEBYLEX));

  private IntervalCommands() {}

  private static Command counting(String usage, String summary, Bounds bounds) {
    return SORTED_SET
        .command(usage, summary)
        .arity(4)
        .flags(READONLY, FAST)
        .key(1, KeyUse.READ)
        .handledBy((call, arguments, reply) -> reply.integer(count(call, arguments, bounds)));
  }

  private static Command removing(String usage, String summary, Bounds bounds, Cause cause) {
    return SORTED_SET
        .command(usage, summary)
        .arity(4)
        .flags(WRITE)
        .key(1, KeyUse.REMOVE_PART)
        .handledBy(
            (call, arguments, reply) -> reply.integer(remove(call, arguments, bounds, cause)));
  }

  private static long count(Call call, Request arguments, Bounds bounds) {
    bounds.checkPair(arguments, 2);
    SortedSetValue set = SortedSets.read(call, 1);
    return Math.max(bounds.end(set, arguments, 3) - bounds.start(set, arguments, 2), 0);
  }

  private static long remove(Call call, Request arguments, Bounds bounds, Cause cause) {
    bounds.checkPair(arguments, 2);
    SortedSetValue set = SortedSets.write(call, 1);
    long start = bounds.start(set, arguments, 2);
    long count = Math.max(bounds.end(set, arguments, 3) - start, 0);
    set.remove(start, count, cause);
    return count;
  }
}
