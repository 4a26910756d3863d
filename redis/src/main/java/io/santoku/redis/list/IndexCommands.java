package io.santoku.redis.list;

import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.LIST;

import io.santoku.engine.Entry;
import io.santoku.engine.ListValue;
import io.santoku.engine.effect.Cause;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Working on a list by the indexes of its elements. A negative one counts from the tail.
final class IndexCommands {
  static final List<Command> ALL =
      List.of(
          LIST.command("LLEN key", "Returns the length of a list.")
              .arity(2)
              .flags(READONLY, FAST)
              .key(1, KeyUse.INSPECT)
              .handledBy((call, _, reply) -> reply.integer(Lists.open(call, call.read(1)).size())),
          LIST.command("LINDEX key index", "Returns the element at an index.")
              .arity(3)
              .flags(READONLY)
              .key(1, KeyUse.READ)
              .handledBy(IndexCommands::get),
          LIST.command("LSET key index element", "Replaces the element at an index.")
              .arity(4)
              .flags(WRITE, DENYOOM)
              .key(1, KeyUse.UPDATE)
              .handledBy(IndexCommands::set),
          LIST.command("LRANGE key start stop", "Returns a range of elements.")
              .arity(4)
              .flags(READONLY)
              .key(1, KeyUse.READ)
              .handledBy(IndexCommands::range),
          LIST.command("LTRIM key start stop", "Removes the elements outside a range.")
              .arity(4)
              .flags(WRITE)
              .key(1, KeyUse.REMOVE_PART)
              .handledBy(IndexCommands::trim));

  private IndexCommands() {}

  private static void get(Call call, Request arguments, Reply reply) {
    ListValue list = Lists.open(call, call.read(1));
    // As in Redis, the index is not even read if there is no list.
    long rank = list.isEmpty() ? 0 : rankOf(arguments.integer(2), list);
    if (rank >= 0 && End.LEFT.seek(list, rank)) {
      reply.bulk(list.name());
    } else {
      reply.nil();
    }
  }

  private static void set(Call call, Request arguments, Reply reply) {
    ListValue list = Lists.open(call, call.write(1));
    if (list.isEmpty()) {
      throw new ErrorReply("ERR no such key");
    }
    long rank = rankOf(arguments.integer(2), list);
    if (rank < 0 || rank >= list.size()) {
      throw new ErrorReply("ERR index out of range");
    }
    list.set(rank, arguments.slice(3), Cause.LSET);
    reply.ok();
  }

  private static void range(Call call, Request arguments, Reply reply) {
    long start = arguments.integer(2);
    long stop = arguments.integer(3);
    ListValue list = Lists.open(call, call.read(1));
    long first = firstRank(start, list);
    End.LEFT.replyWith(list, first, countUpTo(stop, first, list), reply);
  }

  private static void trim(Call call, Request arguments, Reply reply) {
    long start = arguments.integer(2);
    long stop = arguments.integer(3);
    Entry entry = call.write(1);
    ListValue list = Lists.open(call, entry);
    long first = firstRank(start, list);
    long kept = countUpTo(stop, first, list);
    if (kept == 0) {
      list.clear(Cause.LTRIM);
    } else if (kept == list.size()) {
      // Redis tells watchers and subscribers even of this trim. It takes an effect to do so.
      entry.setDeadline(entry.deadline(), Cause.LTRIM);
    } else {
      list.remove(0, first, Cause.LTRIM);
      list.remove(kept, list.size() - kept, Cause.LTRIM);
    }
    reply.ok();
  }

  /// It may lie outside the list.
  private static long rankOf(long index, ListValue list) {
    return index < 0 ? index + list.size() : index;
  }

  private static long firstRank(long start, ListValue list) {
    return Math.max(rankOf(start, list), 0);
  }

  /// How many elements there are from a rank up to and including an index.
  private static long countUpTo(long stop, long first, ListValue list) {
    long last = Math.min(rankOf(stop, list), list.size() - 1);
    return last < first ? 0 : last - first + 1;
  }
}
