package io.santoku.redis.list;

import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.LIST;

import io.santoku.engine.ListValue;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Adding elements at the ends of a list.
final class PushCommands {
  static final List<Command> ALL =
      List.of(
          LIST.command(
                  "LPUSH key element [element ...]",
                  "Adds elements to the head of a list, creating it if need be.")
              .arity(-3)
              .flags(WRITE, DENYOOM, FAST)
              .key(1, KeyUse.EXTEND)
              .handledBy((call, arguments, reply) -> push(call, arguments, reply, End.LEFT)),
          LIST.command(
                  "RPUSH key element [element ...]",
                  "Adds elements to the tail of a list, creating it if need be.")
              .arity(-3)
              .flags(WRITE, DENYOOM, FAST)
              .key(1, KeyUse.EXTEND)
              .handledBy((call, arguments, reply) -> push(call, arguments, reply, End.RIGHT)),
          LIST.command(
                  "LPUSHX key element [element ...]",
                  "Adds elements to the head of a list that exists.")
              .arity(-3)
              .flags(WRITE, DENYOOM, FAST)
              .key(1, KeyUse.EXTEND)
              .handledBy(
                  (call, arguments, reply) -> pushIfExists(call, arguments, reply, End.LEFT)),
          LIST.command(
                  "RPUSHX key element [element ...]",
                  "Adds elements to the tail of a list that exists.")
              .arity(-3)
              .flags(WRITE, DENYOOM, FAST)
              .key(1, KeyUse.EXTEND)
              .handledBy(
                  (call, arguments, reply) -> pushIfExists(call, arguments, reply, End.RIGHT)));

  private PushCommands() {}

  private static void push(Call call, Request arguments, Reply reply, End end) {
    reply.integer(pushAll(Lists.open(call, call.write(1)), arguments, end));
  }

  private static void pushIfExists(Call call, Request arguments, Reply reply, End end) {
    ListValue list = Lists.open(call, call.write(1));
    reply.integer(list.isEmpty() ? 0 : pushAll(list, arguments, end));
  }

  /// Returns the new length.
  private static long pushAll(ListValue list, Request arguments, End end) {
    for (int i = 2; i < arguments.count(); i++) {
      end.push(list, arguments.slice(i));
    }
    return list.size();
  }
}
