package io.santoku.redis.set;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.SET;

import io.santoku.engine.SetValue;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Counts;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Intersections, unions and differences.
final class AlgebraCommands {
  static final List<Command> ALL =
      List.of(
          replier("SINTER", SetOperation.INTERSECTION, "Returns the intersection of sets."),
          replier("SUNION", SetOperation.UNION, "Returns the union of sets."),
          replier("SDIFF", SetOperation.DIFFERENCE, "Returns what only the first set has."),
          storer("SINTERSTORE", SetOperation.INTERSECTION, "Stores the intersection of sets."),
          storer("SUNIONSTORE", SetOperation.UNION, "Stores the union of sets."),
          storer("SDIFFSTORE", SetOperation.DIFFERENCE, "Stores what only the first set has."),
          SET.command(
                  "SINTERCARD numkeys key... [LIMIT limit]",
                  "Returns the size of the intersection of sets.")
              .arity(-3)
              .flags(READONLY)
              .countedKeys(1, 1, KeyUse.READ)
              .handledBy(AlgebraCommands::countCommon));

  private AlgebraCommands() {}

  private static Command replier(String name, SetOperation operation, String summary) {
    return SET.command(name + " key...", summary)
        .arity(-2)
        .flags(READONLY)
        .keys(1, -1, 1, KeyUse.READ)
        .handledBy((call, arguments, reply) -> show(call, arguments, operation, reply));
  }

  private static Command storer(String name, SetOperation operation, String summary) {
    return SET.command(name + " destination key...", summary)
        .arity(-3)
        .flags(WRITE, DENYOOM)
        .key(1, KeyUse.OVERWRITE)
        .keys(2, -1, 1, KeyUse.READ)
        .handledBy((call, arguments, reply) -> reply.integer(store(call, arguments, operation)));
  }

  private static void show(Call call, Request arguments, SetOperation operation, Reply reply) {
    try (SetValue result = Sets.draft(call)) {
      operation.compute(Operands.read(call, 1, arguments.count() - 1), result);
      Sets.replyWithMembers(result, reply);
    }
  }

  private static long store(Call call, Request arguments, SetOperation operation) {
    try (SetValue result = Sets.draft(call)) {
      operation.compute(Operands.read(call, 2, arguments.count() - 2), result);
      long size = result.size();
      result.storeAs(call.write(1), NO_DEADLINE, operation.cause);
      return size;
    }
  }

  private static void countCommon(Call call, Request arguments, Reply reply) {
    long keys = Counts.atLeast(1, arguments, 1, "ERR numkeys should be greater than 0");
    if (keys > arguments.count() - 2) {
      throw new ErrorReply("ERR Number of keys can't be greater than number of args");
    }
    long limit = 0;
    for (int i = 2 + (int) keys; i < arguments.count(); i += 2) {
      if (!arguments.isFollowed(i, "limit")) {
        throw ErrorReply.syntax();
      }
      limit = Counts.atLeast(0, arguments, i + 1, "ERR LIMIT can't be negative");
    }
    Operands sets = Operands.read(call, 2, (int) keys);
    reply.integer(SetOperation.countCommon(sets, Counts.orAll(limit)));
  }
}
