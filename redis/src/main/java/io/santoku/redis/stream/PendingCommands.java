package io.santoku.redis.stream;

import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.STREAM;
import static io.santoku.redis.stream.Streams.handler;

import io.santoku.engine.stream.IdList;
import io.santoku.engine.stream.PendingEntry;
import io.santoku.engine.stream.StreamConsumer;
import io.santoku.engine.stream.StreamId;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Acknowledging and listing a group's pending entries.
final class PendingCommands {
  static final List<Command> ALL =
      List.of(
          STREAM
              .command(
                  "XACK key group id [id ...]",
                  "Acknowledges entries, and returns how many were pending.")
              .arity(-4)
              .flags(WRITE, FAST)
              .key(1, KeyUse.UPDATE)
              .handledBy(handler(PendingCommands::acknowledge)),
          STREAM
              .command(
                  "XPENDING key group [[IDLE min-idle-time] start end count [consumer]]",
                  "Sums up or lists a group's pending entries.")
              .arity(-3)
              .flags(READONLY)
              .key(1, KeyUse.READ)
              .handledBy(handler(PendingCommands::pending)));

  private static final int FIRST_OPTION = 3;
  private static final int MOST_ARGUMENTS = 9;

  private PendingCommands() {}

  private static void acknowledge(Streams streams, Request arguments, Reply reply) {
    long acknowledged = 0;
    if (streams.findGroup(arguments)) {
      IdList ids = Ids.parseAll(arguments, 3, arguments.count() - 3, streams);
      for (int i = 0; i < ids.size(); i++) {
        acknowledged += streams.pending.acknowledge(ids.get(i)) ? 1 : 0;
      }
    }
    reply.integer(acknowledged);
  }

  private static void pending(Streams streams, Request arguments, Reply reply) {
    if (arguments.count() == FIRST_OPTION) {
      streams.requireGroup(arguments);
      sumUp(streams, reply);
    } else {
      select(streams, arguments);
      list(streams, reply);
    }
  }

  private static void sumUp(Streams streams, Reply reply) {
    PendingEntry pending = streams.pending;
    reply.array(4);
    reply.integer(streams.group.pendingCount());
    if (!pending.first()) {
      reply.nil();
      reply.nil();
      reply.nilArray();
      return;
    }
    streams.writer.id(pending.id(), reply);
    pending.last();
    streams.writer.id(pending.id(), reply);

    StreamConsumer consumer = streams.consumer;
    long owners = 0;
    for (long i = 0; consumer.seek(i); i++) {
      owners += consumer.pendingCount() > 0 ? 1 : 0;
    }
    reply.array(owners);
    for (long i = 0; consumer.seek(i); i++) {
      long owned = consumer.pendingCount();
      if (owned > 0) {
        reply.array(2);
        reply.bulk(consumer.name());
        reply.bulkInteger(owned);
      }
    }
  }

  /// Gathers the IDs that are asked for. As in Redis, a few surplus arguments are ignored.
  private static void select(Streams streams, Request arguments) {
    if (arguments.count() < FIRST_OPTION + 3 || arguments.count() > MOST_ARGUMENTS) {
      throw ErrorReply.syntax();
    }
    boolean hasIdle = arguments.is(FIRST_OPTION, "idle");
    long minIdle = hasIdle ? arguments.integer(FIRST_OPTION + 1) : 0;
    int at = FIRST_OPTION + (hasIdle ? 2 : 0);
    if (arguments.count() < at + 3) {
      throw ErrorReply.syntax();
    }
    long maxCount = arguments.integer(at + 2);
    StreamId start = Ids.parseStart(arguments, at, streams.id);
    StreamId end = Ids.parseEnd(arguments, at + 1, streams.otherId);
    streams.requireGroup(arguments);

    PendingEntry pending = streams.pending;
    StreamConsumer owner = streams.consumer;
    boolean isByOwner = at + 3 < arguments.count();
    boolean more =
        isByOwner
            ? owner.find(arguments.slice(at + 3)) && pending.seekOf(owner, start)
            : pending.seek(start);
    while (more && streams.ids.size() < maxCount && !end.isBefore(pending.id())) {
      if (idleMillis(streams) >= minIdle) {
        streams.ids.add(pending.id());
      }
      more = isByOwner ? pending.nextOf(owner) : pending.next();
    }
  }

  private static void list(Streams streams, Reply reply) {
    PendingEntry pending = streams.pending;
    reply.array(streams.ids.size());
    for (int i = 0; i < streams.ids.size(); i++) {
      pending.find(streams.ids.get(i));
      reply.array(4);
      streams.writer.id(pending.id(), reply);
      reply.bulk(pending.ownerName());
      reply.integer(idleMillis(streams));
      reply.integer(pending.deliveries());
    }
  }

  private static long idleMillis(Streams streams) {
    return Math.max(streams.call.nowMillis() - streams.pending.deliveredMillis(), 0);
  }
}
