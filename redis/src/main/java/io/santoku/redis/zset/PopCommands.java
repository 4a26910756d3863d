package io.santoku.redis.zset;

import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.SORTED_SET;

import io.santoku.engine.SortedSetValue;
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

/// Taking members from the ends of sorted sets.
///
/// The reply is written first, from the set's own bytes, so that no member is removed unless there
/// was memory to reply with it.
final class PopCommands {
  static final List<Command> ALL =
      List.of(
          popping("ZPOPMIN key [count]", "Removes and returns the lowest members.", End.MIN),
          popping("ZPOPMAX key [count]", "Removes and returns the highest members.", End.MAX),
          waiting(
              "BZPOPMIN key [key ...] timeout",
              "Pops the lowest member of the first sorted set that has one, or waits.",
              End.MIN),
          waiting(
              "BZPOPMAX key [key ...] timeout",
              "Pops the highest member of the first sorted set that has one, or waits.",
              End.MAX),
          SORTED_SET
              .command(
                  "ZMPOP numkeys key [key ...] (MIN|MAX) [COUNT count]",
                  "Pops members from the first sorted set that has any.")
              .arity(-4)
              .flags(WRITE)
              .countedKeys(1, 1, KeyUse.READ_AND_DELETE)
              .handledBy(PopCommands::multiPop),
          SORTED_SET
              .command(
                  "BZMPOP timeout numkeys key [key ...] (MIN|MAX) [COUNT count]",
                  "Pops members from the first sorted set that has any, or waits.")
              .arity(-5)
              .flags(WRITE)
              .blocksForSeconds(1)
              .countedKeys(2, 1, KeyUse.READ_AND_DELETE)
              .handledBy(PopCommands::multiPopOrWait));

  private PopCommands() {}

  private static Command popping(String usage, String summary, End end) {
    return SORTED_SET
        .command(usage, summary)
        .arity(-2)
        .flags(WRITE, FAST)
        .key(1, KeyUse.READ_AND_DELETE)
        .handledBy((call, arguments, reply) -> pop(call, arguments, reply, end));
  }

  private static Command waiting(String usage, String summary, End end) {
    return SORTED_SET
        .command(usage, summary)
        .arity(-3)
        .flags(WRITE, FAST)
        .blocksForSeconds(-1)
        .keys(1, -2, 1, KeyUse.READ_AND_DELETE)
        .handledBy((call, arguments, reply) -> popOrWait(call, arguments, reply, end));
  }

  private static void pop(Call call, Request arguments, Reply reply, End end) {
    if (arguments.count() > 3) {
      throw ErrorReply.syntax();
    }
    boolean hasCount = arguments.count() == 3;
    long count = hasCount ? Counts.notNegative(arguments, 2) : 1;
    Listing listing = hasCount ? Listing.of(reply, true) : Listing.ALTERNATING;
    take(call, SortedSets.write(call, 1), end, count, listing);
  }

  private static void popOrWait(Call call, Request arguments, Reply reply, End end) {
    int keyCount = arguments.count() - 2;
    long timeoutMillis = Timeouts.fromSeconds(arguments, keyCount + 1, call.nowMillis());
    for (int key = 1; key <= keyCount; key++) {
      SortedSetValue set = SortedSets.write(call, key);
      if (!set.isEmpty()) {
        reply.array(3);
        reply.bulk(arguments.slice(key));
        end.seek(set, 0);
        Listing.ALTERNATING.add(call, set.name(), set.score());
        end.pop(set, 1);
        return;
      }
    }
    await(call, 1, keyCount, timeoutMillis);
  }

  private static void multiPop(Call call, Request arguments, Reply reply) {
    int keyCount = Counts.keysToPopAt(arguments, 1);
    End end = End.at(arguments, 2 + keyCount);
    long count = Counts.itemsToPopAt(arguments, 3 + keyCount);
    if (!takeFromFirst(call, arguments, 2, keyCount, end, count)) {
      reply.nilArray();
    }
  }

  private static void multiPopOrWait(Call call, Request arguments, Reply reply) {
    int keyCount = Counts.keysToPopAt(arguments, 2);
    End end = End.at(arguments, 3 + keyCount);
    long count = Counts.itemsToPopAt(arguments, 4 + keyCount);
    long timeoutMillis = Timeouts.fromSeconds(arguments, 1, call.nowMillis());
    if (!takeFromFirst(call, arguments, 3, keyCount, end, count)) {
      await(call, 3, keyCount, timeoutMillis);
    }
  }

  /// Returns false, without a reply, if none of the keys exists.
  private static boolean takeFromFirst(
      Call call, Request arguments, int firstKey, int keyCount, End end, long count) {
    for (int key = firstKey; key < firstKey + keyCount; key++) {
      SortedSetValue set = SortedSets.write(call, key);
      if (!set.isEmpty()) {
        Reply reply = call.client().reply;
        reply.array(2);
        reply.bulk(arguments.slice(key));
        take(call, set, end, count, Listing.PAIRS);
        return true;
      }
    }
    return false;
  }

  private static void take(Call call, SortedSetValue set, End end, long wanted, Listing listing) {
    long count = Math.min(wanted, set.size());
    listing.reply(call, set, end, 0, count);
    end.pop(set, count);
  }

  private static void await(Call call, int firstKey, int keyCount, long timeoutMillis) {
    call.block(
        new KeyWait(firstKey, keyCount, ValueType.SORTED_SET, timeoutMillis, Reply::nilArray));
  }
}
