package io.santoku.redis.stream;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.stream.Claim;
import io.santoku.engine.stream.ConsumerGroup;
import io.santoku.engine.stream.Deliveries;
import io.santoku.engine.stream.EntryBuilder;
import io.santoku.engine.stream.IdList;
import io.santoku.engine.stream.PendingEntry;
import io.santoku.engine.stream.Removals;
import io.santoku.engine.stream.StreamConsumer;
import io.santoku.engine.stream.StreamId;
import io.santoku.engine.stream.StreamValue;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Handler;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;

/// The handles and variables that an event loop reuses for every command on streams.
final class Streams implements AutoCloseable {
  interface StreamHandler {
    void run(Streams streams, Request arguments, Reply reply);
  }

  private static final int USUAL_STREAMS = 64;

  final Call call;
  final StreamValue stream;
  final ConsumerGroup group;
  final StreamConsumer consumer;
  final PendingEntry pending;
  final Deliveries deliveries;
  final Claim claim;
  final Removals removals;
  final EntryBuilder newEntry;
  final EntryWriter writer;
  final TrimOptions trimOptions = new TrimOptions();
  final ReadOptions readOptions = new ReadOptions();
  final DeleteOptions deleteOptions = new DeleteOptions();
  final StreamId id = new StreamId();
  final StreamId otherId = new StreamId();

  /// Empty as a command starts. What it changes is listed here first, and answered afterwards.
  final IdList ids;

  final IdList otherIds;

  private final int[] usualCounts = new int[USUAL_STREAMS];

  private Streams(Call call) {
    Allocator allocator = call.server().engine().allocator();
    this.call = call;
    stream = new StreamValue(call.transaction(), allocator);
    group = new ConsumerGroup(stream);
    consumer = new StreamConsumer(group);
    pending = new PendingEntry(group);
    deliveries = new Deliveries(group, consumer);
    claim = new Claim(group, consumer);
    removals = new Removals(stream);
    newEntry = new EntryBuilder(allocator);
    writer = new EntryWriter(stream, allocator);
    ids = new IdList(allocator);
    otherIds = new IdList(allocator);
  }

  static Handler handler(StreamHandler handler) {
    return (call, arguments, reply) -> {
      Streams streams = call.local(Streams.class, Streams::new);
      try {
        handler.run(streams, arguments, reply);
      } finally {
        streams.ids.clear();
        streams.otherIds.clear();
        streams.newEntry.clear();
      }
    };
  }

  StreamValue read(int keyIndex) {
    return stream.open(call.read(keyIndex));
  }

  StreamValue write(int keyIndex) {
    return stream.open(call.write(keyIndex));
  }

  /// Goes back to one of the streams of a read, all of which have been looked up.
  StreamValue reopen(ReadOptions options, int number) {
    return options.streamCount() == 1 ? stream : stream.open(call.peek(options.keyIndex(number)));
  }

  /// Room for a number for each stream of a read.
  int[] counts(ReadOptions options) {
    return options.streamCount() <= USUAL_STREAMS ? usualCounts : new int[options.streamCount()];
  }

  /// Goes to the group of a command that starts with a key and a group, if both exist.
  boolean findGroup(Request arguments) {
    read(1);
    return group.find(arguments.slice(2));
  }

  void requireGroup(Request arguments) {
    if (!findGroup(arguments)) {
      throw Errors.noKeyOrGroup(arguments, 1, 2, "");
    }
  }

  @Override
  public void close() {
    stream.close();
    newEntry.close();
    writer.close();
    ids.close();
    otherIds.close();
  }
}
