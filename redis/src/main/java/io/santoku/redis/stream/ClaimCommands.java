package io.santoku.redis.stream;

import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.STREAM;
import static io.santoku.redis.stream.Streams.handler;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.stream.Claim;
import io.santoku.engine.stream.ConsumerGroup;
import io.santoku.engine.stream.IdList;
import io.santoku.engine.stream.PendingEntry;
import io.santoku.engine.stream.StreamId;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Counts;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Taking over the pending entries of other consumers.
final class ClaimCommands {
  static final List<Command> ALL =
      List.of(
          STREAM
              .command(
                  "XCLAIM key group consumer min-idle-time id [id ...] [IDLE ms]"
                      + " [TIME unix-time-milliseconds] [RETRYCOUNT count] [FORCE] [JUSTID]"
                      + " [LASTID lastid]",
                  "Gives pending entries to a consumer, if they have been idle for long enough.")
              .arity(-6)
              .flags(WRITE, FAST)
              .key(1, KeyUse.UPDATE)
              .handledBy(handler(ClaimCommands::claim)),
          STREAM
              .command(
                  "XAUTOCLAIM key group consumer min-idle-time start [COUNT count] [JUSTID]",
                  "Scans the pending entries, and gives a consumer those that have been idle.")
              .arity(-6)
              .flags(WRITE, FAST)
              .key(1, KeyUse.REMOVE_PART)
              .handledBy(handler(ClaimCommands::scanAndClaim)));

  private static final int CONSUMER = 3;
  private static final int MIN_IDLE = 4;
  private static final int FIRST_ID = 5;

  private static final long USUAL_COUNT = 100;
  private static final long MAX_COUNT = Long.MAX_VALUE / StreamId.BYTES;
  private static final String BAD_COUNT = "ERR COUNT must be > 0";

  /// A scan looks at this many pending entries for each that it may return.
  private static final long LOOKS_PER_ENTRY = 10;

  private ClaimCommands() {}

  private static void claim(Streams streams, Request arguments, Reply reply) {
    streams.requireGroup(arguments);
    long now = streams.call.nowMillis();
    long minIdle = arguments.integer(MIN_IDLE, "ERR Invalid min-idle-time argument for XCLAIM");
    Claim claim = streams.claim.begin(minIdle, now);
    IdList wanted = streams.otherIds;
    int at = FIRST_ID;
    for (; at < arguments.count() && Ids.tryParse(arguments, at, streams.id); at++) {
      wanted.add(streams.id);
    }
    StreamId lastId = streams.id.set(0, 0);
    boolean justIds = parseOptions(streams, arguments, at, lastId);

    ConsumerGroup group = streams.group;
    if (group.lastDeliveredId().isBefore(lastId)) {
      group.moveTo(lastId, group.entriesRead(), Cause.NONE);
    }
    streams.consumer.findOrCreate(arguments.slice(CONSUMER), now);
    for (int i = 0; i < wanted.size(); i++) {
      if (claim.take(wanted.get(i)) == Claim.Outcome.TAKEN) {
        streams.ids.add(wanted.get(i));
      }
    }
    streams.consumer.noteVisit(now, streams.ids.size() > 0);
    answerTaken(streams, justIds, reply);
  }

  /// Returns whether only IDs are asked for.
  private static boolean parseOptions(
      Streams streams, Request arguments, int first, StreamId lastId) {
    Claim claim = streams.claim;
    boolean justIds = false;
    for (int i = first; i < arguments.count(); i++) {
      if (arguments.is(i, "force")) {
        claim.force();
      } else if (arguments.is(i, "justid")) {
        justIds = true;
        claim.leaveDeliveries();
      } else if (arguments.isFollowed(i, "idle")) {
        long idle = arguments.integer(++i, "ERR Invalid IDLE option argument for XCLAIM");
        claim.setDeliveredMillis(streams.call.nowMillis() - idle);
      } else if (arguments.isFollowed(i, "time")) {
        claim.setDeliveredMillis(
            arguments.integer(++i, "ERR Invalid TIME option argument for XCLAIM"));
      } else if (arguments.isFollowed(i, "retrycount")) {
        claim.setDeliveries(
            arguments.integer(++i, "ERR Invalid RETRYCOUNT option argument for XCLAIM"));
      } else if (arguments.isFollowed(i, "lastid")) {
        Ids.parse(arguments, ++i, lastId);
      } else {
        throw new ErrorReply("ERR Unrecognized XCLAIM option '" + Errors.quote(arguments, i) + "'");
      }
    }
    return justIds;
  }

  private static void scanAndClaim(Streams streams, Request arguments, Reply reply) {
    long now = streams.call.nowMillis();
    long minIdle = arguments.integer(MIN_IDLE, "ERR Invalid min-idle-time argument for XAUTOCLAIM");
    Claim claim = streams.claim.begin(minIdle, now);
    StreamId cursor = Ids.parseStart(arguments, FIRST_ID, streams.id);
    long maxCount = USUAL_COUNT;
    boolean justIds = false;
    for (int i = FIRST_ID + 1; i < arguments.count(); i++) {
      if (arguments.isFollowed(i, "count")) {
        maxCount = Counts.between(1, MAX_COUNT, arguments, ++i, BAD_COUNT);
      } else if (arguments.is(i, "justid")) {
        justIds = true;
        claim.leaveDeliveries();
      } else {
        throw ErrorReply.syntax();
      }
    }
    streams.requireGroup(arguments);

    streams.consumer.findOrCreate(arguments.slice(CONSUMER), now);
    scan(streams, cursor, maxCount);
    streams.consumer.noteVisit(now, streams.ids.size() > 0);
    reply.array(3);
    streams.writer.id(cursor, reply);
    answerTaken(streams, justIds, reply);
    streams.writer.ids(streams.otherIds, reply);
  }

  /// Lists the IDs that are taken and those that are dropped, and moves the cursor on.
  private static void scan(Streams streams, StreamId cursor, long maxCount) {
    IdList taken = streams.ids;
    IdList dropped = streams.otherIds;
    PendingEntry pending = streams.pending;
    boolean more = pending.seek(cursor);
    for (long looks = maxCount * LOOKS_PER_ENTRY;
        more && looks > 0 && taken.size() + dropped.size() < maxCount;
        looks--) {
      switch (streams.claim.take(pending.id())) {
        case TAKEN -> taken.add(pending.id());
        case DROPPED -> dropped.add(pending.id());
        case LEFT -> {}
      }
      more = pending.next();
    }
    if (more) {
      cursor.set(pending.id());
    } else {
      cursor.set(0, 0);
    }
  }

  private static void answerTaken(Streams streams, boolean justIds, Reply reply) {
    if (justIds) {
      streams.writer.ids(streams.ids, reply);
    } else {
      streams.writer.listed(streams.ids, 0, streams.ids.size(), reply);
    }
  }
}
