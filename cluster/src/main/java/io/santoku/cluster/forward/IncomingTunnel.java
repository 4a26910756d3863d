package io.santoku.cluster.forward;

import io.netty.channel.EventLoop;
import io.santoku.network.Worker;
import java.util.HashMap;
import java.util.Map;

/// The far end of an [OutgoingTunnel]. Its sessions all run on one worker, which alone uses it.
final class IncomingTunnel implements Wire.End {
  final Wire wire;

  private final Forwarders forwarders;
  private final Worker worker;
  private final Map<Long, Passage> passages = new HashMap<>();

  IncomingTunnel(Forwarders forwarders, Worker worker, EventLoop loop) {
    this.forwarders = forwarders;
    this.worker = worker;
    this.wire = new Wire(worker, loop, this, true);
  }

  @Override
  public void receive(Message message) {
    long id = message.passage();
    Passage passage = passages.get(id);
    if (message.kind() == Message.Kind.OPEN) {
      open(id, Opening.read(message.body()));
    } else if (passage != null) {
      switch (message.kind()) {
        case REQUEST -> passage.send(message.body());
        case ACKNOWLEDGE -> passage.acknowledge(message.number());
        default -> {
          passages.remove(id);
          passage.abandon();
        }
      }
    }
  }

  @Override
  public void closed(Map<Long, Long> writtenRequests) {
    passages.values().forEach(Passage::abandon);
    passages.clear();
  }

  private void open(long id, Opening opening) {
    var listener = new Return(id);
    Passage passage = forwarders.openHere(worker, opening, listener);
    if (passage == null) {
      listener.ended(Ending.missed(opening.shard()));
    } else {
      passages.put(id, passage);
      wire.send(new Message(Message.Kind.ACCEPT, id, 0, Message.NO_BODY));
    }
  }

  private final class Return implements Passage.Listener {
    private final long id;

    Return(long id) {
      this.id = id;
    }

    @Override
    public void answered(long number, byte[] reply) {
      wire.send(new Message(Message.Kind.REPLY, id, number, reply));
    }

    @Override
    public void ended(Ending ending) {
      passages.remove(id);
      wire.send(new Message(Message.Kind.END, id, 0, ending.toBytes()));
    }
  }
}
