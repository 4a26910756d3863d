package io.santoku.redis.list;

import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.LIST;

import io.santoku.engine.ListValue;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Counts;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Working on a list by the contents of its elements.
final class SearchCommands {
  static final List<Command> ALL =
      List.of(
          LIST.command(
                  "LPOS key element [RANK rank] [COUNT num-matches] [MAXLEN len]",
                  "Returns the indexes at which an element is found.")
              .arity(-3)
              .flags(READONLY)
              .key(1, KeyUse.READ)
              .handledBy(SearchCommands::positions),
          LIST.command(
                  "LINSERT key (BEFORE|AFTER) pivot element", "Inserts an element beside another.")
              .arity(5)
              .flags(WRITE, DENYOOM)
              .key(1, KeyUse.EXTEND)
              .handledBy(SearchCommands::insert),
          LIST.command("LREM key count element", "Removes occurrences of an element.")
              .arity(4)
              .flags(WRITE)
              .key(1, KeyUse.REMOVE_PART)
              .handledBy(SearchCommands::remove));

  private static final long NOT_FOUND = -1;
  private static final long NO_COUNT = -1;

  private SearchCommands() {}

  private static void positions(Call call, Request arguments, Reply reply) {
    long ordinal = 1;
    long count = NO_COUNT;
    long maxDepth = Long.MAX_VALUE;
    for (int i = 3; i < arguments.count(); i += 2) {
      if (arguments.isFollowed(i, "rank")) {
        ordinal = ordinalAt(arguments, i + 1);
      } else if (arguments.isFollowed(i, "count")) {
        count = Counts.orAll(Counts.atLeast(0, arguments, i + 1, "ERR COUNT can't be negative"));
      } else if (arguments.isFollowed(i, "maxlen")) {
        maxDepth =
            Counts.orAll(Counts.atLeast(0, arguments, i + 1, "ERR MAXLEN can't be negative"));
      } else {
        throw ErrorReply.syntax();
      }
    }
    ListValue list = Lists.open(call, call.read(1));
    var matches = new Matches(list, endFor(ordinal), arguments.slice(2), maxDepth);
    for (long skipped = 1; skipped < Math.abs(ordinal) && matches.next(); skipped++) {}
    if (count != NO_COUNT) {
      replyWithRanks(call, matches, count, reply);
    } else if (matches.next()) {
      reply.integer(matches.rank());
    } else {
      reply.nil();
    }
  }

  /// Which match `LPOS` starts with.
  private static long ordinalAt(Request arguments, int index) {
    long ordinal = Counts.signed(arguments, index);
    if (ordinal == 0) {
      throw new ErrorReply(
          "ERR RANK can't be zero: use 1 to start from the first match, 2 from the second ..."
              + " or use negative to start from the end of the list");
    }
    return ordinal;
  }

  private static void replyWithRanks(Call call, Matches matches, long wanted, Reply reply) {
    try (var ranks = new GrowableBuffer(call.server().network().allocator())) {
      for (long left = wanted; left > 0 && matches.next(); left--) {
        Memory.putLong(ranks.extend(Long.BYTES), matches.rank());
      }
      reply.array(ranks.length() / Long.BYTES);
      for (int offset = 0; offset < ranks.length(); offset += Long.BYTES) {
        reply.integer(Memory.getLong(ranks.address() + offset));
      }
    }
  }

  private static void insert(Call call, Request arguments, Reply reply) {
    boolean after = arguments.is(2, "after");
    if (!after && !arguments.is(2, "before")) {
      throw ErrorReply.syntax();
    }
    ListValue list = Lists.open(call, call.write(1));
    var pivots = new Matches(list, End.LEFT, arguments.slice(3), Long.MAX_VALUE);
    if (pivots.next()) {
      list.insert(pivots.rank() + (after ? 1 : 0), arguments.slice(4), Cause.LINSERT);
      reply.integer(list.size());
    } else {
      reply.integer(list.isEmpty() ? 0 : NOT_FOUND);
    }
  }

  /// One walk, in which each run of matches costs a removal and a seek, both logarithmic.
  private static void remove(Call call, Request arguments, Reply reply) {
    long count = Counts.signed(arguments, 2);
    ListValue list = Lists.open(call, call.write(1));
    Slice element = arguments.slice(3);
    End end = endFor(count);
    long wanted = Counts.orAll(Math.abs(count));
    long removed = 0;
    long depth = 0;
    for (boolean more = end.seek(list, 0); more && removed < wanted; ) {
      long run = 0;
      for (; more && removed + run < wanted && list.name().contentEquals(element); run++) {
        more = end.step(list);
      }
      if (run == 0) {
        depth++;
        more = end.step(list);
      } else {
        end.remove(list, depth, run, Cause.LREM);
        removed += run;
        more = end.seek(list, depth);
      }
    }
    reply.integer(removed);
  }

  private static End endFor(long signedCount) {
    return signedCount < 0 ? End.RIGHT : End.LEFT;
  }
}
