package io.santoku.redis.stream;

import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Group.STREAM;
import static io.santoku.redis.stream.Streams.handler;

import io.santoku.engine.stream.ConsumerGroup;
import io.santoku.engine.stream.IdList;
import io.santoku.engine.stream.PendingEntry;
import io.santoku.engine.stream.Progress;
import io.santoku.engine.stream.StreamConsumer;
import io.santoku.engine.stream.StreamId;
import io.santoku.engine.stream.StreamValue;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.Counts;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Describing a stream, its groups and their consumers.
final class InfoCommands {
  static final List<Command> ALL =
      List.of(
          CommandTable.container(STREAM, "XINFO", "Holds the commands that describe a stream."),
          CommandTable.help(STREAM, "XINFO"),
          describer(
              "STREAM key [FULL [COUNT count]]", "Describes a stream.", -3, InfoCommands::stream),
          describer("GROUPS key", "Describes a stream's groups.", 3, InfoCommands::groups),
          describer(
              "CONSUMERS key group", "Describes a group's consumers.", 4, InfoCommands::consumers));

  private static final long USUAL_COUNT = 10;

  /// How many fields both forms of `XINFO STREAM` start with.
  private static final int COMMON_FIELDS = 13;

  /// What Redis says of either limit of `XADD IDMP`, for a stream that has never had one set.
  private static final long USUAL_IDMP_LIMIT = 100;

  private InfoCommands() {}

  private static Command describer(
      String usage, String summary, int arity, Streams.StreamHandler describe) {
    return STREAM
        .command("XINFO|" + usage, summary)
        .arity(arity)
        .flags(READONLY)
        .key(2, KeyUse.READ)
        .handledBy(
            handler((streams, arguments, reply) -> {
              if (!streams.read(2).exists()) {
                throw Errors.noKey();
              }
              describe.run(streams, arguments, reply);
            }));
  }

  private static void stream(Streams streams, Request arguments, Reply reply) {
    if (arguments.count() > 3) {
      fullStream(streams, maxListed(arguments), reply);
      return;
    }
    reply.map(COMMON_FIELDS + 3);
    commonFields(streams, reply);
    reply.field("groups", streams.group.count());
    reply.bulk("first-entry");
    streams.writer.entry(0, reply);
    reply.bulk("last-entry");
    streams.writer.entry(streams.stream.length() - 1, reply);
  }

  private static long maxListed(Request arguments) {
    boolean hasCount = arguments.count() == 6 && arguments.is(4, "count");
    if (!arguments.is(3, "full") || (arguments.count() != 4 && !hasCount)) {
      throw ErrorReply.wrongSubcommandUse(arguments);
    }
    long count = hasCount ? arguments.integer(5) : USUAL_COUNT;
    if (count < 0) {
      return USUAL_COUNT;
    }
    return Counts.orAll(count);
  }

  /// Some are about what only Redis has. They are there for clients that count the fields.
  private static void commonFields(Streams streams, Reply reply) {
    StreamValue stream = streams.stream;
    long nodes = Nodes.count(streams);
    reply.field("length", stream.length());
    reply.field("radix-tree-keys", nodes);
    reply.field("radix-tree-nodes", nodes + 1);
    idField("last-generated-id", stream.lastId(), streams, reply);
    idField("max-deleted-entry-id", stream.maxDeletedId(), streams, reply);
    reply.field("entries-added", stream.entriesAdded());
    idField("recorded-first-entry-id", stream.firstId(), streams, reply);
    reply.field("idmp-duration", USUAL_IDMP_LIMIT);
    reply.field("idmp-maxsize", USUAL_IDMP_LIMIT);
    reply.field("pids-tracked", 0);
    reply.field("iids-tracked", 0);
    reply.field("iids-added", 0);
    reply.field("iids-duplicates", 0);
  }

  private static void fullStream(Streams streams, long maxListed, Reply reply) {
    reply.map(COMMON_FIELDS + 2);
    commonFields(streams, reply);
    reply.bulk("entries");
    streams.writer.range(0, Math.min(streams.stream.length(), maxListed), false, reply);
    reply.bulk("groups");
    reply.array(streams.group.count());
    for (long i = 0; streams.group.seek(i); i++) {
      fullGroup(streams, maxListed, reply);
    }
  }

  private static void fullGroup(Streams streams, long maxListed, Reply reply) {
    ConsumerGroup group = streams.group;
    PendingEntry pending = streams.pending;
    reply.map(8);
    reply.bulk("name");
    reply.bulk(group.name());
    progressFields(streams, reply);
    reply.field("pel-count", group.pendingCount());
    reply.field("nacked-count", 0);

    long listed = Math.min(group.pendingCount(), maxListed);
    reply.bulk("pending");
    reply.array(listed);
    for (boolean more = pending.first(); more && listed-- > 0; more = pending.next()) {
      reply.array(4);
      streams.writer.id(pending.id(), reply);
      reply.bulk(pending.ownerName());
      reply.integer(pending.deliveredMillis());
      reply.integer(pending.deliveries());
    }

    reply.bulk("consumers");
    reply.array(group.consumerCount());
    for (long i = 0; streams.consumer.seek(i); i++) {
      fullConsumer(streams, maxListed, reply);
    }
  }

  private static void fullConsumer(Streams streams, long maxListed, Reply reply) {
    StreamConsumer consumer = streams.consumer;
    PendingEntry pending = streams.pending;
    reply.map(5);
    reply.bulk("name");
    reply.bulk(consumer.name());
    reply.field("seen-time", consumer.seenMillis());
    reply.field("active-time", consumer.activeMillis());
    reply.field("pel-count", consumer.pendingCount());

    IdList owned = pending.listOf(consumer, maxListed, streams.ids.clear());
    reply.bulk("pending");
    reply.array(owned.size());
    for (int i = 0; i < owned.size(); i++) {
      pending.find(owned.get(i));
      reply.array(3);
      streams.writer.id(pending.id(), reply);
      reply.integer(pending.deliveredMillis());
      reply.integer(pending.deliveries());
    }
  }

  private static void groups(Streams streams, Request arguments, Reply reply) {
    ConsumerGroup group = streams.group;
    reply.array(group.count());
    for (long i = 0; group.seek(i); i++) {
      reply.map(6);
      reply.bulk("name");
      reply.bulk(group.name());
      reply.field("consumers", group.consumerCount());
      reply.field("pending", group.pendingCount());
      progressFields(streams, reply);
    }
  }

  private static void consumers(Streams streams, Request arguments, Reply reply) {
    if (!streams.group.find(arguments.slice(3))) {
      throw Errors.noGroup(arguments);
    }
    StreamConsumer consumer = streams.consumer;
    long now = streams.call.nowMillis();
    reply.array(streams.group.consumerCount());
    for (long i = 0; consumer.seek(i); i++) {
      long active = consumer.activeMillis();
      reply.map(4);
      reply.bulk("name");
      reply.bulk(consumer.name());
      reply.field("pending", consumer.pendingCount());
      reply.field("idle", Math.max(now - consumer.seenMillis(), 0));
      reply.field("inactive", active == StreamConsumer.NEVER ? -1 : Math.max(now - active, 0));
    }
  }

  private static void progressFields(Streams streams, Reply reply) {
    ConsumerGroup group = streams.group;
    idField("last-delivered-id", group.lastDeliveredId(), streams, reply);
    reply.bulk("entries-read");
    if (group.entriesRead() == Progress.UNKNOWN) {
      reply.nil();
    } else {
      reply.integer(group.entriesRead());
    }
    reply.bulk("lag");
    if (group.hasLag()) {
      reply.integer(group.lag());
    } else {
      reply.nil();
    }
  }

  private static void idField(String name, StreamId id, Streams streams, Reply reply) {
    reply.bulk(name);
    streams.writer.id(id, reply);
  }
}
