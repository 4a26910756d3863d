package io.santoku.redis.stream;

import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Group.STREAM;
import static io.santoku.redis.stream.Streams.handler;

import io.santoku.engine.stream.StreamId;
import io.santoku.engine.stream.StreamValue;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Reading the entries of one stream.
final class RangeCommands {
  static final List<Command> ALL =
      List.of(
          STREAM
              .command("XLEN key", "Returns the number of entries in a stream.")
              .arity(2)
              .flags(READONLY, FAST)
              .key(1, KeyUse.INSPECT)
              .handledBy(handler((streams, _, reply) -> reply.integer(streams.read(1).length()))),
          ranger("XRANGE key start end", "Returns the entries between two IDs.", false),
          ranger(
              "XREVRANGE key end start",
              "Returns the entries between two IDs, newest first.",
              true));

  private RangeCommands() {}

  private static Command ranger(String usage, String summary, boolean isBackwards) {
    return STREAM
        .command(usage + " [COUNT count]", summary)
        .arity(-4)
        .flags(READONLY)
        .key(1, KeyUse.READ)
        .handledBy(
            handler((streams, arguments, reply) -> range(streams, arguments, reply, isBackwards)));
  }

  private static void range(Streams streams, Request arguments, Reply reply, boolean isBackwards) {
    StreamId start = Ids.parseStart(arguments, isBackwards ? 3 : 2, streams.id);
    StreamId end = Ids.parseEnd(arguments, isBackwards ? 2 : 3, streams.otherId);
    long maxCount = Long.MAX_VALUE;
    for (int i = 4; i < arguments.count(); i += 2) {
      if (!arguments.isFollowed(i, "count")) {
        throw ErrorReply.syntax();
      }
      maxCount = arguments.integer(i + 1);
    }

    StreamValue stream = streams.read(1);
    if (!stream.exists()) {
      reply.array(0);
    } else if (maxCount <= 0) {
      reply.nilArray();
    } else {
      long first = stream.countBefore(start);
      long past = stream.countUpTo(end);
      long count = Math.clamp(past - first, 0, maxCount);
      streams.writer.range(isBackwards ? past - 1 : first, count, isBackwards, reply);
    }
  }
}
