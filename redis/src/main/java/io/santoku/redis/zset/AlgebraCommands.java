package io.santoku.redis.zset;

import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.SORTED_SET;

import io.santoku.engine.effect.Cause;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Counts;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Unions, intersections and differences, of sorted sets and plain ones.
final class AlgebraCommands {
  private static final String KEYS = " numkeys key [key ...]";
  private static final String WEIGHTS =
      " [WEIGHTS weight [weight ...]] [AGGREGATE (SUM|MIN|MAX|COUNT)]";

  static final List<Command> ALL =
      List.of(
          listing(
              "ZUNION" + KEYS + WEIGHTS,
              "Returns the members of any of the sets.",
              Operation.UNION),
          listing(
              "ZINTER" + KEYS + WEIGHTS,
              "Returns the members of all of the sets.",
              Operation.INTERSECTION),
          listing(
              "ZDIFF" + KEYS, "Returns the members of the first set alone.", Operation.DIFFERENCE),
          storing(
              "ZUNIONSTORE destination" + KEYS + WEIGHTS,
              "Stores the members of any of the sets.",
              Operation.UNION),
          storing(
              "ZINTERSTORE destination" + KEYS + WEIGHTS,
              "Stores the members of all of the sets.",
              Operation.INTERSECTION),
          storing(
              "ZDIFFSTORE destination" + KEYS,
              "Stores the members of the first set alone.",
              Operation.DIFFERENCE),
          SORTED_SET
              .command(
                  "ZINTERCARD" + KEYS + " [LIMIT limit]", "Counts the members of all of the sets.")
              .arity(-3)
              .flags(READONLY)
              .countedKeys(1, 1, KeyUse.READ)
              .handledBy(AlgebraCommands::countCommon));

  private enum Operation {
    UNION(Cause.ZUNIONSTORE),
    INTERSECTION(Cause.ZINTERSTORE),
    DIFFERENCE(Cause.ZDIFFSTORE);

    private final Cause cause;

    Operation(Cause cause) {
      this.cause = cause;
    }

    boolean takesWeights() {
      return this != DIFFERENCE;
    }

    void compute(Combination combination, Result result) {
      switch (this) {
        case UNION -> combination.unite(result);
        case INTERSECTION -> combination.intersect(result);
        case DIFFERENCE -> combination.subtract(result);
      }
    }
  }

  private AlgebraCommands() {}

  private static Command listing(String usage, String summary, Operation operation) {
    return SORTED_SET
        .command(usage + " [WITHSCORES]", summary)
        .arity(-3)
        .flags(READONLY)
        .countedKeys(1, 1, KeyUse.READ)
        .handledBy((call, arguments, reply) -> list(call, arguments, reply, operation));
  }

  private static Command storing(String usage, String summary, Operation operation) {
    return SORTED_SET
        .command(usage, summary)
        .arity(-4)
        .flags(WRITE, DENYOOM)
        .key(1, KeyUse.OVERWRITE)
        .countedKeys(2, 1, KeyUse.READ)
        .handledBy((call, arguments, _) -> store(call, arguments, operation));
  }

  private static void list(Call call, Request arguments, Reply reply, Operation operation) {
    Operands operands = Operands.read(call, arguments, 1);
    var combination =
        new Combination(operands, arguments, operation.takesWeights(), /* replies= */ true);
    try (Result result = Result.empty(call)) {
      operation.compute(combination, result);
      result.reply(call, Listing.of(reply, combination.withScores()));
    }
  }

  private static void store(Call call, Request arguments, Operation operation) {
    Operands operands = Operands.read(call, arguments, 2);
    var combination =
        new Combination(operands, arguments, operation.takesWeights(), /* replies= */ false);
    try (Result result = Result.empty(call)) {
      operation.compute(combination, result);
      result.store(call, 1, operation.cause);
    }
  }

  private static void countCommon(Call call, Request arguments, Reply reply) {
    Operands operands = Operands.read(call, arguments, 1);
    long limit = 0;
    for (int i = operands.end(); i < arguments.count(); i += 2) {
      if (!arguments.isFollowed(i, "limit")) {
        throw ErrorReply.syntax();
      }
      limit = Counts.atLeast(0, arguments, i + 1, "ERR LIMIT can't be negative");
    }
    reply.integer(Combination.countCommon(operands, Counts.orAll(limit)));
  }
}
