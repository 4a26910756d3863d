package io.santoku.cluster.forward;

import io.santoku.network.Connection;
import io.santoku.network.InnerSession;
import io.santoku.network.Session;
import io.santoku.network.Worker;
import io.santoku.network.routing.Cluster;
import io.santoku.network.routing.Forwarder.Destination;
import io.santoku.network.routing.Forwarder.Matching;
import io.santoku.network.routing.Standing;
import io.santoku.network.routing.Undelivered;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// The far end of a [Passage]: an inner connection, on which a door's ordinary session is offered
/// one forwarded request at a time, for as long as this node leads the shard.
///
/// A request has *begun* once the door has consumed or answered any of it, or is at work on it. One
/// that only waits, for a lock or a key, has not, and may still go to another leader.
final class ShardSession implements Passage, InnerSession {
  private static final long MAX_CHANGING_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final int CHANGING_POLL_MILLIS = 2;
  private static final int OFFERS_PER_BATCH = 32;

  private final Cluster cluster;
  private final Worker worker;
  private final Destination destination;
  private final Opening opening;
  private final ReplyCutter cutter;

  /// Those that the door has yet to consume, and the ones among them that the connection lacks.
  private final Queue<byte[]> requests = new ArrayDeque<>();

  private List<byte[]> unfed = new ArrayList<>();

  private @Nullable Listener listener;
  private @Nullable Connection connection;
  private volatile @Nullable Session door;
  private long consumedCount;
  private long answeredCount;
  private long unacknowledgedBytes;
  private boolean awaitsNews;
  private @Nullable Long changingSinceNanos;
  private @Nullable String refusal;
  private boolean isDeposed;

  // These are about the first of the requests.
  private boolean isExpected;
  private boolean hasBegun;
  private int consumedBytes;

  ShardSession(
      Cluster cluster, Worker worker, Destination destination, Opening opening, Listener listener) {
    this.cluster = cluster;
    this.worker = worker;
    this.destination = destination;
    this.opening = opening;
    this.listener = listener;
    Matching matching = destination.matching();
    this.cutter =
        matching == null
            ? new OrderedCutter(this::deliver)
            : new MatchingCutter(matching, this::deliver);
  }

  @Override
  public void send(byte[] request) {
    if (unfed.isEmpty()) {
      worker.execute(this::feed);
    }
    unfed.add(request);
    requests.add(request);
  }

  @Override
  public void acknowledge(long bytes) {
    unacknowledgedBytes -= bytes;
    announceNews();
  }

  @Override
  public void abandon() {
    listener = null;
    if (connection != null) {
      connection.kill();
    }
  }

  @Override
  public int serve(long input, int length) {
    int done = 0;
    for (int i = 0; i < OFFERS_PER_BATCH && done < length && connection().canRun(); i++) {
      if (!mayOffer()) {
        break;
      }
      done += offer(input + done, requests.element().length - consumedBytes);
    }
    return done;
  }

  @Override
  public void tookBack(int doneBytes) {
    advance(doneBytes);
  }

  @Override
  public void sent(long address, int length) {
    try {
      cutter.cut(address, length);
    } catch (RuntimeException | OutOfMemoryError cause) {
      end();
      worker.execute(() -> connection().failed(cause));
    }
  }

  /// What a session keeps, such as watched keys, must not outlast the leadership.
  @Override
  public void tick() {
    if (requests.isEmpty() && answeredCount == consumedCount && isElsewhere(standing())) {
      isDeposed = true;
      connection().kill();
    }
  }

  @Override
  public @Nullable Session door() {
    return door;
  }

  @Override
  public boolean hasRequestUnderWay() {
    return hasBegun || InnerSession.super.hasRequestUnderWay();
  }

  @Override
  public void close() {
    try (Session _ = door) {
      end();
    }
  }

  private void feed() {
    List<byte[]> batch = unfed;
    unfed = new ArrayList<>();
    if (listener == null) {
      return;
    }
    if (connection == null) {
      connection = worker.openInner(opening.client(), this);
    }
    if (connection == null) {
      end();
    } else {
      connection.feed(batch);
    }
  }

  /// If not, it has parked the connection or is closing it.
  private boolean mayOffer() {
    if (hasBegun) {
      return true;
    }
    Standing standing = isDeposed ? Standing.ABSENT : standing();
    if (standing == Standing.CHANGING && mayWaitForChange()) {
      connection().park(false);
      var _ = connection().schedule(connection()::wake, CHANGING_POLL_MILLIS);
      return false;
    } else if (standing != Standing.LEADS) {
      isDeposed = true;
      return answeredCount < consumedCount ? awaitNews() : finish();
    }
    changingSinceNanos = null;
    if (door == null && !openDoor()) {
      return finish();
    } else if (!isExpected) {
      isExpected =
          unacknowledgedBytes <= WINDOW_BYTES && cutter.expect(consumedCount, requests.element());
    }
    return isExpected || awaitNews();
  }

  private boolean mayWaitForChange() {
    long now = System.nanoTime();
    if (changingSinceNanos == null) {
      changingSinceNanos = now;
    }
    return now - changingSinceNanos < MAX_CHANGING_NANOS;
  }

  private boolean openDoor() {
    connection().outbox().setMuted(true);
    try {
      door = destination.open(opening.shard(), connection(), opening.introduction());
      return true;
    } catch (Undelivered refused) {
      refusal = refused.getMessage();
      return false;
    } finally {
      connection().outbox().setMuted(false);
    }
  }

  private int offer(long input, int length) {
    hasBegun = true; // Should the door throw.
    int consumed = Objects.requireNonNull(door).serve(input, length);
    advance(consumed);
    if (consumed == 0 && connection().canRun()) {
      refusal = "the forwarded request is incomplete";
      finish();
    }
    return consumed;
  }

  private void advance(int bytes) {
    consumedBytes += bytes;
    hasBegun = false;
    if (consumedBytes == requests.element().length) {
      requests.remove();
      cutter.consumed(consumedCount++, connection().outbox());
      consumedBytes = 0;
      isExpected = false;
    } else {
      hasBegun =
          consumedBytes > 0
              || cutter.hasPartialReply(connection().outbox())
              || connection().isAtWorkOn(connection().store());
    }
  }

  /// Parks the connection until a reply has gone, or been acknowledged.
  private boolean awaitNews() {
    awaitsNews = true;
    connection().park(false);
    return false;
  }

  private void announceNews() {
    if (awaitsNews) {
      awaitsNews = false;
      connection().wake();
    }
  }

  private boolean finish() {
    connection().closeAfterReplies();
    return false;
  }

  private void deliver(long number, byte[] reply) {
    answeredCount++;
    unacknowledgedBytes += reply.length;
    announceNews();
    if (listener != null) {
      listener.answered(number, reply);
    }
  }

  private void end() {
    Listener last = listener;
    abandon();
    if (last != null) {
      last.ended(ending());
    }
  }

  private Ending ending() {
    long begun = consumedCount + (hasBegun ? 1 : 0);
    if (refusal != null) {
      return new Ending(Ending.Kind.REFUSED, begun, refusal);
    } else if (door == null) {
      return Ending.missed(opening.shard());
    } else if (isDeposed || standing() != Standing.LEADS) {
      return new Ending(Ending.Kind.INTERRUPTED, begun, "the shard's leader changed");
    }
    return new Ending(
        begun == 0 ? Ending.Kind.MISSED : Ending.Kind.INTERRUPTED,
        begun,
        "the shard's leader closed the session");
  }

  private Standing standing() {
    return cluster.standing(opening.shard());
  }

  private static boolean isElsewhere(Standing standing) {
    return standing == Standing.FOLLOWS || standing == Standing.ABSENT;
  }

  private Connection connection() {
    return Objects.requireNonNull(connection);
  }
}
