package io.santoku.redis.stream;

import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Group.STREAM;
import static io.santoku.redis.stream.Streams.handler;

import io.santoku.engine.effect.ValueType;
import io.santoku.engine.stream.IdList;
import io.santoku.engine.stream.StreamId;
import io.santoku.engine.stream.StreamValue;
import io.santoku.redis.blocking.KeyWait;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;

/// `XREAD`: the entries of several streams that come after an ID.
final class StreamRead {
  static final Command COMMAND =
      STREAM
          .command(
              "XREAD [COUNT count] [BLOCK milliseconds] " + ReadOptions.STREAMS_SYNTAX,
              "Returns the entries of streams after given IDs, and may wait for some.")
          .arity(-4)
          .flags(READONLY)
          .blocksForMillis(ReadOptions::findTimeout)
          .keysInHalfAfter("STREAMS", 1, ReadOptions::findStreams, KeyUse.READ)
          .handledBy(handler(StreamRead::read));

  private StreamRead() {}

  private static void read(Streams streams, Request arguments, Reply reply) {
    ReadOptions options = streams.readOptions.parse(streams.call, arguments, false);
    IdList starts = streams.ids;
    int withEntries = 0;
    for (int i = 0; i < options.streamCount(); i++) {
      StreamValue stream = streams.read(options.keyIndex(i));
      starts.add(readsAfter(streams, arguments, i));
      if (stream.countUpTo(starts.get(i)) < stream.length()) {
        withEntries++;
      }
    }
    if (withEntries > 0) {
      answer(streams, arguments, withEntries, reply);
    } else if (options.waits()) {
      await(streams);
    } else {
      reply.nilArray();
    }
  }

  /// The ID after which the open stream is read.
  private static StreamId readsAfter(Streams streams, Request arguments, int number) {
    StreamValue stream = streams.stream;
    StreamId id = streams.id;
    int index = streams.readOptions.idIndex(number);
    if (Ids.isSymbol(arguments, index, '$')) {
      return streams.call.memo() instanceof long[] firstTry
          ? id.set(firstTry[2 * number], firstTry[2 * number + 1])
          : id.set(stream.lastId());
    }
    if (Ids.isSymbol(arguments, index, '+')) {
      if (stream.length() == 0) {
        return id.set(0, 0);
      }
      id.set(stream.idAt(stream.length() - 1)).decrement();
      return id;
    }
    if (Ids.isSymbol(arguments, index, '>')) {
      throw new ErrorReply(
          "ERR The > ID can be specified only when calling XREADGROUP using the GROUP <group> <consumer> option.");
    }
    return Ids.parse(arguments, index, id);
  }

  private static void answer(Streams streams, Request arguments, int withEntries, Reply reply) {
    ReadOptions options = streams.readOptions;
    EntryWriter.streams(withEntries, reply);
    for (int i = 0; i < options.streamCount(); i++) {
      StreamValue stream = streams.reopen(options, i);
      long first = stream.countUpTo(streams.ids.get(i));
      if (first < stream.length()) {
        EntryWriter.key(arguments.slice(options.keyIndex(i)), reply);
        long count = Math.min(stream.length() - first, options.maxCount());
        streams.writer.range(first, count, false, reply);
      }
    }
  }

  /// Later tries must know where each stream ended at the first, which is what `$` stands for.
  private static void await(Streams streams) {
    ReadOptions options = streams.readOptions;
    var starts = new long[2 * options.streamCount()];
    for (int i = 0; i < options.streamCount(); i++) {
      starts[2 * i] = streams.ids.get(i).millis();
      starts[2 * i + 1] = streams.ids.get(i).sequence();
    }
    streams.call.block(
        new KeyWait(
            options.keyIndex(0),
            options.streamCount(),
            ValueType.STREAM,
            options.timeoutMillis(),
            Reply::nilArray,
            /* endsWithKey= */ false,
            starts));
  }
}
