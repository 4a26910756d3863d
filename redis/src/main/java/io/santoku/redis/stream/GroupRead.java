package io.santoku.redis.stream;

import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.STREAM;
import static io.santoku.redis.stream.Streams.handler;

import io.santoku.engine.effect.ValueType;
import io.santoku.engine.stream.StreamId;
import io.santoku.redis.blocking.KeyWait;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;

/// `XREADGROUP`: a consumer's share of the new entries of several streams, or what it has pending.
final class GroupRead {
  static final Command COMMAND =
      STREAM
          .command(
              "XREADGROUP GROUP group consumer [COUNT count] [BLOCK milliseconds] [NOACK] "
                  + ReadOptions.STREAMS_SYNTAX,
              "Delivers entries to a consumer of a group, and may wait for some.")
          .arity(-7)
          .flags(WRITE)
          .blocksForMillis(ReadOptions::findTimeout)
          .keysInHalfAfter("STREAMS", 4, ReadOptions::findStreams, KeyUse.READ)
          .handledBy(handler(GroupRead::read));

  /// In the place of a stream's count of entries, if the reply leaves that stream out.
  private static final int LEFT_OUT = -1;

  private GroupRead() {}

  private static void read(Streams streams, Request arguments, Reply reply) {
    ReadOptions options = streams.readOptions.parse(streams.call, arguments, true);
    boolean isRetry = streams.call.memo() != null;
    boolean mayDeliver = !isRetry;
    for (int i = 0; i < options.streamCount(); i++) {
      streams.read(options.keyIndex(i));
      if (!streams.group.find(arguments.slice(options.groupIndex()))) {
        throw Errors.noKeyOrGroup(
            arguments,
            options.keyIndex(i),
            options.groupIndex(),
            " in XREADGROUP with GROUP option");
      }
      streams.otherIds.add(readsAfter(arguments, options.idIndex(i), streams.id));
      mayDeliver = mayDeliver || streams.group.hasUndelivered();
    }
    // A retry that finds nothing must write nothing, or waiting consumers would wake one another.
    if (mayDeliver && deliver(streams, arguments, reply)) {
      return;
    }
    if (options.waits()) {
      await(streams, arguments.text(options.groupIndex()));
    } else {
      reply.nilArray();
    }
  }

  /// The ID after which pending entries are read, or the highest ID for new entries.
  private static StreamId readsAfter(Request arguments, int index, StreamId id) {
    if (Ids.isSymbol(arguments, index, '>')) {
      return id.set(StreamId.HIGHEST, StreamId.HIGHEST);
    }
    if (Ids.isSymbol(arguments, index, '$') || Ids.isSymbol(arguments, index, '+')) {
      throw new ErrorReply(
          ("ERR The %1$s ID is meaningless in the context of XREADGROUP: you want to read the history"
                  + " of this consumer by specifying a proper ID, or use the > ID to get new"
                  + " messages. The %1$s ID would just return an empty result set.")
              .formatted(arguments.excerpt(index)));
    }
    return Ids.parse(arguments, index, id);
  }

  /// Returns whether there was anything to answer.
  private static boolean deliver(Streams streams, Request arguments, Reply reply) {
    ReadOptions options = streams.readOptions;
    int[] counts = streams.counts(options);
    int answered = 0;
    for (int i = 0; i < options.streamCount(); i++) {
      counts[i] = deliverFrom(i, streams, arguments);
      answered += counts[i] == LEFT_OUT ? 0 : 1;
    }
    if (answered == 0) {
      return false;
    }
    EntryWriter.streams(answered, reply);
    for (int i = 0, first = 0; i < options.streamCount(); i++) {
      if (counts[i] != LEFT_OUT) {
        streams.reopen(options, i);
        EntryWriter.key(arguments.slice(options.keyIndex(i)), reply);
        streams.writer.listed(streams.ids, first, counts[i], reply);
        first += counts[i];
      }
    }
    return true;
  }

  private static int deliverFrom(int number, Streams streams, Request arguments) {
    ReadOptions options = streams.readOptions;
    long now = streams.call.nowMillis();
    streams.reopen(options, number);
    streams.group.find(arguments.slice(options.groupIndex()));
    streams.consumer.findOrCreate(arguments.slice(options.consumerIndex()), now);
    StreamId after = streams.otherIds.get(number);
    if (!after.isHighest()) {
      return streams.deliveries.redeliver(after, options.maxCount(), now, streams.ids);
    }
    int count =
        streams.deliveries.deliverNew(options.maxCount(), options.awaitsAck(), now, streams.ids);
    return count == 0 ? LEFT_OUT : count;
  }

  private static void await(Streams streams, String group) {
    ReadOptions options = streams.readOptions;
    streams.call.block(
        new KeyWait(
            options.keyIndex(0),
            options.streamCount(),
            ValueType.STREAM,
            options.timeoutMillis(),
            Reply::nilArray,
            /* endsWithKey= */ true,
            /* memo= */ group,
            /* rivals= */ group));
  }
}
