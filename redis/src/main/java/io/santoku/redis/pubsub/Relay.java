package io.santoku.redis.pubsub;

import io.santoku.engine.Role;
import io.santoku.engine.Store;
import io.santoku.engine.effect.Journal;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.network.Network;
import io.santoku.network.Parcel;
import io.santoku.network.ParcelQueue;
import io.santoku.redis.protocol.ErrorReply;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/// Carries published messages between the nodes of a replica set. Thread-safe.
///
///     | isForShard: u8 | channelLength: u32 | messageLength: u32 | channel | message | ...
///
/// They bypass the log, so none is replayed. Yet none overtakes a write: it leaves its node once
/// what its sender has done is committed, and is delivered once the other node has caught up.
public final class Relay implements AutoCloseable {
  private static final int HEADER_BYTES = 1 + 2 * Integer.BYTES;
  private static final int MAX_MESSAGE_BYTES = 16 << 20;

  private final Broker broker;
  private final Store store;
  private final Journal journal;
  private final Network network;
  private final ParcelQueue outgoing;
  private boolean isClosed;

  /// @param toOthers gives bytes to [#receive] on each other node, in order, and does not wait
  public Relay(Broker broker, Store store, Network network, Consumer<byte[]> toOthers) {
    this.broker = broker;
    this.store = store;
    this.journal = Objects.requireNonNull(store.journal());
    this.network = network;
    this.outgoing = new ParcelQueue(network.journals(), toOthers);
  }

  /// Completes once the subscribers here have been sent the messages.
  public CompletableFuture<?> receive(byte[] messages) {
    var isCurrent = new CompletableFuture<Boolean>();
    // In a cluster, keys are read from their leaders, which are never behind.
    if (store.role() == Role.PRIMARY || store.shard() != null || !broker.hasSubscribers()) {
      isCurrent.complete(true);
    } else {
      journal.whenCurrent(isCurrent::complete);
    }
    // Without a leader there is no write to wait for that this node could get.
    return isCurrent.thenRun(() -> deliver(messages));
  }

  /// Close it before the network.
  @Override
  public void close() {
    outgoing.close();
    synchronized (this) {
      isClosed = true;
    }
  }

  /// If it throws, it has sent nothing.
  void send(boolean isForShard, Slice channel, Slice message, Parcel.Source sender) {
    if ((long) channel.length() + message.length() > MAX_MESSAGE_BYTES) {
      throw new ErrorReply(
          "ERR In a replica set, a channel and its message may take at most 16 MB");
    }
    try (Parcel parcel = sender.newParcel(HEADER_BYTES + channel.length() + message.length())) {
      long at = parcel.address();
      Memory.putByte(at, isForShard ? 1 : 0);
      Memory.putInt(at + 1, channel.length());
      Memory.putInt(at + 1 + Integer.BYTES, message.length());
      Memory.copy(channel.address(), at + HEADER_BYTES, channel.length());
      Memory.copy(message.address(), at + HEADER_BYTES + channel.length(), message.length());
      sender.withdrawIfUndone(parcel);
      outgoing.add(parcel);
    }
  }

  private synchronized void deliver(byte[] messages) {
    if (isClosed || !broker.hasSubscribers()) {
      return;
    }
    try (var buffer = new GrowableBuffer(network.allocator())) {
      buffer.append(messages);
      long end = buffer.address() + buffer.length();
      for (long at = buffer.address(); at < end; ) {
        at = deliverOne(at, end);
      }
    }
  }

  /// Returns where the next one starts.
  private long deliverOne(long at, long end) {
    long room = end - at - HEADER_BYTES;
    int channelLength = room < 0 ? -1 : Memory.getInt(at + 1);
    int messageLength = room < 0 ? -1 : Memory.getInt(at + 1 + Integer.BYTES);
    if (channelLength < 0 || messageLength < 0 || (long) channelLength + messageLength > room) {
      throw new IllegalArgumentException("a relayed message is malformed");
    }
    Slice channel = new Slice().wrap(at + HEADER_BYTES, channelLength);
    Slice message = new Slice().wrap(at + HEADER_BYTES + channelLength, messageLength);
    if (Memory.getByte(at) == 0) {
      broker.publish(channel, message, network.parcelsAt(0));
    } else {
      broker.publishToShard(channel, message, network.parcelsAt(0));
    }
    return message.address() + messageLength;
  }
}
