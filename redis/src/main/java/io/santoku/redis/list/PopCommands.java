package io.santoku.redis.list;

import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.LIST;

import io.santoku.engine.ListValue;
import io.santoku.engine.effect.ValueType;
import io.santoku.redis.blocking.KeyWait;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Counts;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.command.Timeouts;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Taking elements from the ends of lists.
///
/// The reply is written first, from the list's own bytes, so that no element is removed unless
/// there was memory to reply with it.
final class PopCommands {
  static final List<Command> ALL =
      List.of(
          LIST.command("LPOP key [count]", "Removes and returns the first elements of a list.")
              .arity(-2)
              .flags(WRITE, FAST)
              .key(1, KeyUse.READ_AND_DELETE)
              .handledBy((call, arguments, reply) -> pop(call, arguments, reply, End.LEFT)),
          LIST.command("RPOP key [count]", "Removes and returns the last elements of a list.")
              .arity(-2)
              .flags(WRITE, FAST)
              .key(1, KeyUse.READ_AND_DELETE)
              .handledBy((call, arguments, reply) -> pop(call, arguments, reply, End.RIGHT)),
          LIST.command(
                  "BLPOP key [key ...] timeout",
                  "Pops the first element of the first list that has one, or waits.")
              .arity(-3)
              .flags(WRITE)
              .blocksForSeconds(-1)
              .keys(1, -2, 1, KeyUse.READ_AND_DELETE)
              .handledBy((call, arguments, reply) -> popOrWait(call, arguments, reply, End.LEFT)),
          LIST.command(
                  "BRPOP key [key ...] timeout",
                  "Pops the last element of the first list that has one, or waits.")
              .arity(-3)
              .flags(WRITE)
              .blocksForSeconds(-1)
              .keys(1, -2, 1, KeyUse.READ_AND_DELETE)
              .handledBy((call, arguments, reply) -> popOrWait(call, arguments, reply, End.RIGHT)),
          LIST.command(
                  "LMPOP numkeys key [key ...] (LEFT|RIGHT) [COUNT count]",
                  "Pops elements from the first list that has any.")
              .arity(-4)
              .flags(WRITE)
              .countedKeys(1, 1, KeyUse.READ_AND_DELETE)
              .handledBy(PopCommands::multiPop),
          LIST.command(
                  "BLMPOP timeout numkeys key [key ...] (LEFT|RIGHT) [COUNT count]",
                  "Pops elements from the first list that has any, or waits.")
              .arity(-5)
              .flags(WRITE)
              .blocksForSeconds(1)
              .countedKeys(2, 1, KeyUse.READ_AND_DELETE)
              .handledBy(PopCommands::multiPopOrWait));

  private PopCommands() {}

  private static void pop(Call call, Request arguments, Reply reply, End end) {
    if (arguments.count() > 3) {
      throw ErrorReply.wrongArity(end == End.LEFT ? "lpop" : "rpop");
    }
    if (arguments.count() == 3) {
      popWithCount(call, arguments, reply, end);
      return;
    }
    ListValue list = Lists.open(call, call.write(1));
    if (list.isEmpty()) {
      reply.nil();
    } else {
      takeOne(list, end, reply);
    }
  }

  private static void popWithCount(Call call, Request arguments, Reply reply, End end) {
    long count = Counts.notNegative(arguments, 2);
    ListValue list = Lists.open(call, call.write(1));
    if (list.isEmpty()) {
      reply.nilArray();
    } else {
      takeUpTo(count, list, end, reply);
    }
  }

  private static void popOrWait(Call call, Request arguments, Reply reply, End end) {
    int keyCount = arguments.count() - 2;
    long timeoutMillis = Timeouts.fromSeconds(arguments, keyCount + 1, call.nowMillis());
    ListValue list = beginWithFirstList(call, arguments, reply, 1, keyCount);
    if (list == null) {
      await(call, 1, keyCount, timeoutMillis);
    } else {
      takeOne(list, end, reply);
    }
  }

  private static void multiPop(Call call, Request arguments, Reply reply) {
    int keyCount = Counts.keysToPopAt(arguments, 1);
    End end = End.at(arguments, 2 + keyCount);
    long count = Counts.itemsToPopAt(arguments, 3 + keyCount);
    ListValue list = beginWithFirstList(call, arguments, reply, 2, keyCount);
    if (list == null) {
      reply.nilArray();
    } else {
      takeUpTo(count, list, end, reply);
    }
  }

  private static void multiPopOrWait(Call call, Request arguments, Reply reply) {
    int keyCount = Counts.keysToPopAt(arguments, 2);
    End end = End.at(arguments, 3 + keyCount);
    long count = Counts.itemsToPopAt(arguments, 4 + keyCount);
    long timeoutMillis = Timeouts.fromSeconds(arguments, 1, call.nowMillis());
    ListValue list = beginWithFirstList(call, arguments, reply, 3, keyCount);
    if (list == null) {
      await(call, 3, keyCount, timeoutMillis);
    } else {
      takeUpTo(count, list, end, reply);
    }
  }

  /// Opens the first of the keys that exists, if any does, and begins the pair that names it.
  private static @Nullable ListValue beginWithFirstList(
      Call call, Request arguments, Reply reply, int firstKey, int keyCount) {
    for (int key = firstKey; key < firstKey + keyCount; key++) {
      ListValue list = Lists.open(call, call.write(key));
      if (!list.isEmpty()) {
        reply.array(2);
        reply.bulk(arguments.slice(key));
        return list;
      }
    }
    return null;
  }

  private static void takeOne(ListValue list, End end, Reply reply) {
    reply.bulk(end.peek(list));
    end.pop(list, 1);
  }

  private static void takeUpTo(long wanted, ListValue list, End end, Reply reply) {
    long count = Math.min(wanted, list.size());
    end.replyWith(list, 0, count, reply);
    end.pop(list, count);
  }

  private static void await(Call call, int firstKey, int keyCount, long timeoutMillis) {
    call.block(new KeyWait(firstKey, keyCount, ValueType.LIST, timeoutMillis, Reply::nilArray));
  }
}
