package io.santoku.redis.zset;

import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.SORTED_SET;

import io.santoku.engine.SortedSetValue;
import io.santoku.engine.effect.Cause;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.zset.RangeQuery.Form;
import java.util.List;

/// Listing and copying a range of members.
final class RangeCommands {
  static final List<Command> ALL =
      List.of(
          listing(
              "ZRANGE key start stop [BYSCORE|BYLEX] [REV] [LIMIT offset count] [WITHSCORES]",
              "Returns a range of members.",
              Form.GENERAL),
          listing(
              "ZREVRANGE key start stop [WITHSCORES]",
              "Returns the members in a range of ranks, highest first.",
              Form.fixed(Bounds.RANK, End.MAX)),
          listing(
              "ZRANGEBYSCORE key min max [WITHSCORES] [LIMIT offset count]",
              "Returns the members in a range of scores.",
              Form.fixed(Bounds.SCORE, End.MIN)),
          listing(
              "ZREVRANGEBYSCORE key max min [WITHSCORES] [LIMIT offset count]",
              "Returns the members in a range of scores, highest first.",
              Form.fixed(Bounds.SCORE, End.MAX)),
          listing(
              "ZRANGEBYLEX key min max [LIMIT offset count]",
              "Returns the members in a range of names.",
              Form.fixed(Bounds.MEMBER, End.MIN)),
          listing(
              "ZREVRANGEBYLEX key max min [LIMIT offset count]",
              "Returns the members in a range of names, last first.",
              Form.fixed(Bounds.MEMBER, End.MAX)),
          SORTED_SET
              .command(
                  "ZRANGESTORE destination source start stop [BYSCORE|BYLEX] [REV] [LIMIT offset count]",
                  "Stores a range of members in a key.")
              .arity(-5)
              .flags(WRITE, DENYOOM)
              .key(1, KeyUse.OVERWRITE)
              .key(2, KeyUse.READ)
              .handledBy((call, arguments, _) -> store(call, arguments)));

  private RangeCommands() {}

  private static Command listing(String usage, String summary, Form form) {
    return SORTED_SET
        .command(usage, summary)
        .arity(-4)
        .flags(READONLY)
        .key(1, KeyUse.READ)
        .handledBy((call, arguments, reply) -> list(call, arguments, reply, form));
  }

  private static void list(Call call, Request arguments, Reply reply, Form form) {
    RangeQuery query = RangeQuery.read(call, arguments, form);
    SortedSetValue set = query.select(call, arguments);
    Listing.of(reply, query.withScores())
        .reply(call, set, query.from(), query.skipped(), query.count());
  }

  private static void store(Call call, Request arguments) {
    RangeQuery query = RangeQuery.read(call, arguments, Form.STORING);
    SortedSetValue source = query.select(call, arguments);
    try (SortedSetValue copy = SortedSets.draft(call)) {
      if (query.count() > 0) {
        query.from().seek(source, query.skipped());
      }
      for (long i = 0; i < query.count(); i++, query.from().step(source)) {
        copy.put(source.name(), source.score(), Cause.NONE);
      }
      SortedSets.store(call, copy, 1, Cause.ZRANGESTORE);
    }
  }
}
