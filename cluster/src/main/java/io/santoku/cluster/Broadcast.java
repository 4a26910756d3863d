package io.santoku.cluster;

import static java.lang.System.Logger.Level.WARNING;

import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.cluster.member.Membership;
import io.santoku.cluster.member.View;
import io.santoku.cluster.transport.NodeTransport;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/// Sends bytes to every other member, outside the log: in order, at most once, and not at all to a
/// node that is down or far behind. Pieces may be joined on the way. Thread-safe.
public final class Broadcast {
  private static final System.Logger LOG = System.getLogger(Broadcast.class.getName());
  private static final int MAX_WAITING_BYTES = 32 << 20;
  private static final int JOINED_BYTES = 256 << 10;
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final byte[] DONE = {};

  private final String name;
  private final NodeTransport transport;
  private final Membership membership;

  /// Of the nodes that have yet to answer for something. Under the lock.
  private final Map<PeerId, Backlog> backlogs = new HashMap<>();

  private static final class Backlog {
    final Queue<byte[]> pieces = new ArrayDeque<>();
    long bytes;
    boolean hasOverflowed;

    byte[] take() {
      var joined = new ByteArrayOutputStream();
      while (!pieces.isEmpty() && joined.size() < JOINED_BYTES) {
        joined.writeBytes(pieces.remove());
      }
      bytes -= joined.size();
      return joined.toByteArray();
    }
  }

  /// @param name the same on every node
  public Broadcast(String name, NodeTransport transport, Membership membership) {
    this.name = name;
    this.transport = transport;
    this.membership = membership;
  }

  /// It must not wait. A node sends no more until the result has completed.
  public void setReceiver(Function<byte[], CompletableFuture<?>> receiver) {
    transport.handle(name, bytes -> receiver.apply(bytes).thenApply(_ -> DONE));
  }

  /// Never waits.
  public void send(byte[] piece) {
    for (View.Member member : membership.view().others()) {
      if (!tryQueue(member.id(), piece)) {
        ask(member.id(), piece);
      }
    }
  }

  /// If not, the node was idle, and the caller must send it at once.
  private synchronized boolean tryQueue(PeerId peer, byte[] piece) {
    Backlog backlog = backlogs.get(peer);
    if (backlog == null) {
      backlogs.put(peer, new Backlog());
      return false;
    }
    if (backlog.bytes + piece.length <= MAX_WAITING_BYTES) {
      backlog.pieces.add(piece);
      backlog.bytes += piece.length;
    } else if (!backlog.hasOverflowed) {
      backlog.hasOverflowed = true;
      LOG.log(WARNING, peer + " has fallen behind, and misses some of what is sent as " + name);
    }
    return true;
  }

  private void ask(PeerId peer, byte[] bytes) {
    var _ =
        transport
            .ask(peer, name, bytes, PATIENCE)
            .whenComplete((_, failure) -> {
              byte[] next = takeNext(peer, failure == null);
              if (next.length > 0) {
                ask(peer, next);
              }
            });
  }

  private synchronized byte[] takeNext(PeerId peer, boolean isReachable) {
    Backlog backlog = backlogs.get(peer);
    if (isReachable && backlog != null && backlog.bytes > 0) {
      return backlog.take();
    }
    backlogs.remove(peer);
    return DONE;
  }
}
