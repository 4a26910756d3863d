package io.santoku.cluster.forward;

import io.netty.channel.EventLoop;
import io.santoku.cluster.transport.Streams;
import io.santoku.network.Worker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// The near end of all the passages from one worker's clients to one other node. Only that worker
/// uses it.
final class OutgoingTunnel implements Wire.End {
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final EventLoop loop;
  private final Wire wire;
  private final Map<Long, Remote> passages = new HashMap<>();
  private long nextId;
  private @Nullable Long closedNanos;

  OutgoingTunnel(Worker worker, EventLoop loop) {
    this.loop = loop;
    this.wire = new Wire(worker, loop, this, false);
  }

  void connect(Streams streams, String node) {
    var _ =
        streams
            .open(Leaders.peerNamed(node), loop, wire)
            .exceptionally(_ -> {
              wire.giveUp();
              return null;
            });
  }

  /// Whether it has been closed for long enough to try another.
  boolean isSpent() {
    return closedNanos != null && System.nanoTime() - closedNanos > RETRY_NANOS;
  }

  /// Null if it is closed.
  @Nullable Passage open(Opening opening, Passage.Listener listener) {
    if (closedNanos != null) {
      return null;
    }
    var passage = new Remote(nextId++, opening.shard(), listener);
    passages.put(passage.id, passage);
    wire.send(new Message(Message.Kind.OPEN, passage.id, 0, opening.toBytes()));
    return passage;
  }

  @Override
  public void receive(Message message) {
    Remote passage = passages.get(message.passage());
    if (passage != null) {
      switch (message.kind()) {
        case ACCEPT -> passage.accepted();
        case REPLY -> passage.listener.answered(message.number(), message.body());
        default -> passage.listener.ended(Ending.read(message.body()));
      }
    }
  }

  @Override
  public void closed(Map<Long, Long> writtenRequests) {
    closedNanos = System.nanoTime();
    for (Remote passage : List.copyOf(passages.values())) {
      long written = writtenRequests.getOrDefault(passage.id, 0L);
      if (passages.remove(passage.id) != null) {
        passage.listener.ended(
            written == 0
                ? Ending.missed(passage.shard)
                : new Ending(
                    Ending.Kind.INTERRUPTED, written, "the link to the shard's leader was lost"));
      }
    }
  }

  private final class Remote implements Passage {
    private final long id;
    private final int shard;
    private final Listener listener;
    private long nextNumber;

    /// Null once it has been accepted.
    private @Nullable List<Message> withheld = new ArrayList<>();

    Remote(long id, int shard, Listener listener) {
      this.id = id;
      this.shard = shard;
      this.listener = listener;
    }

    void accepted() {
      Objects.requireNonNull(withheld).forEach(wire::send);
      withheld = null;
    }

    @Override
    public void send(byte[] request) {
      var message = new Message(Message.Kind.REQUEST, id, nextNumber++, request);
      if (withheld == null) {
        wire.send(message);
      } else {
        withheld.add(message);
      }
    }

    @Override
    public void acknowledge(long bytes) {
      wire.send(new Message(Message.Kind.ACKNOWLEDGE, id, bytes, Message.NO_BODY));
    }

    @Override
    public void abandon() {
      if (passages.remove(id) != null) {
        wire.send(new Message(Message.Kind.ABANDON, id, 0, Message.NO_BODY));
      }
    }
  }
}
