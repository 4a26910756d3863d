package io.santoku.redis.list;

import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.LIST;

import io.santoku.engine.Entry;
import io.santoku.engine.ListValue;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.redis.blocking.KeyWait;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.command.Timeouts;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;
import java.util.function.Consumer;

/// Moving an element from an end of one list to an end of another, or of the same.
final class MoveCommands {
  static final List<Command> ALL =
      List.of(
          LIST.command(
                  "LMOVE source destination (LEFT|RIGHT) (LEFT|RIGHT)",
                  "Pops an element, pushes it to a list and returns it.")
              .arity(5)
              .flags(WRITE, DENYOOM)
              .key(1, KeyUse.READ_AND_DELETE)
              .key(2, KeyUse.EXTEND)
              .handledBy((call, arguments, reply) ->
                  move(call, reply, End.at(arguments, 3), End.at(arguments, 4))),
          LIST.command(
                  "RPOPLPUSH source destination",
                  "The old form of LMOVE, from the tail to the head.")
              .arity(3)
              .flags(WRITE, DENYOOM)
              .key(1, KeyUse.READ_AND_DELETE)
              .key(2, KeyUse.EXTEND)
              .handledBy((call, _, reply) -> move(call, reply, End.RIGHT, End.LEFT)),
          LIST.command(
                  "BLMOVE source destination (LEFT|RIGHT) (LEFT|RIGHT) timeout",
                  "As LMOVE, but waits for an element.")
              .arity(6)
              .flags(WRITE, DENYOOM)
              .blocksForSeconds(-1)
              .key(1, KeyUse.READ_AND_DELETE)
              .key(2, KeyUse.EXTEND)
              .handledBy((call, arguments, reply) ->
                  moveOrWait(call, arguments, reply, End.at(arguments, 3), End.at(arguments, 4))),
          LIST.command(
                  "BRPOPLPUSH source destination timeout",
                  "As RPOPLPUSH, but waits for an element.")
              .arity(4)
              .flags(WRITE, DENYOOM)
              .blocksForSeconds(-1)
              .key(1, KeyUse.READ_AND_DELETE)
              .key(2, KeyUse.EXTEND)
              .handledBy((call, arguments, reply) ->
                  moveOrWait(call, arguments, reply, End.RIGHT, End.LEFT)));

  private MoveCommands() {}

  private static void move(Call call, Reply reply, End from, End to) {
    if (!tryMove(call, reply, from, to)) {
      reply.nil();
    }
  }

  private static void moveOrWait(Call call, Request arguments, Reply reply, End from, End to) {
    long timeoutMillis = Timeouts.fromSeconds(arguments, arguments.count() - 1, call.nowMillis());
    if (!tryMove(call, reply, from, to)) {
      // Redis has one null for a wait that ran out, and another for one that could not begin.
      Consumer<Reply> timedOut = call.isNested() ? Reply::nil : Reply::nilArray;
      call.block(new KeyWait(1, 1, ValueType.LIST, timeoutMillis, timedOut));
    }
  }

  /// Returns false, without a reply, if there is no source.
  private static boolean tryMove(Call call, Reply reply, End from, End to) {
    Entry sourceKey = call.write(1);
    ListValue source = Lists.open(call, sourceKey);
    if (source.isEmpty()) {
      return false;
    }
    Entry targetKey = call.other(call.client().database, 2);
    ListValue target = targetKey.isSameKeyAs(sourceKey) ? source : Lists.openOther(call, targetKey);

    // The push comes first: if it fails nothing is lost, and a list of one keeps its deadline.
    to.push(target, from.peek(source));
    try {
      from.pop(source, 1);
    } catch (MemoryExhaustedException full) {
      to.pop(target, 1);
      throw full;
    }
    reply.bulk(to.peek(target));
    return true;
  }
}
