package io.santoku.network;

import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/// The [parcels][Parcel] that have been sent to one connection, and are not yet in its outbox.
///
/// Any thread may add. The lock covers only the linking: the event loop copies the bytes without
/// it. What waits here counts towards the connection's output limit.
final class Inbox {
  /// About what a waiting parcel takes on the heap.
  private static final int OVERHEAD_BYTES = 80;

  private static final class Delivery {
    final Parcel parcel;
    final Parcel.Recipient recipient;
    @Nullable Delivery next;

    Delivery(Parcel parcel, Parcel.Recipient recipient) {
      this.parcel = parcel;
      this.recipient = recipient;
    }
  }

  private final Connection connection;

  // These change only under the lock.
  private volatile @Nullable Delivery first;
  private volatile boolean overflowed;
  private @Nullable Delivery last;
  private long bytes;
  private boolean announced;
  private boolean closed;

  // These belong to the event loop. The goal is the last delivery to precede the next request.
  private @Nullable Delivery goal;
  private boolean catchingUp;

  Inbox(Connection connection) {
    this.connection = connection;
  }

  boolean isEmpty() {
    return first == null;
  }

  /// Whether a request must [#catchUp] first.
  boolean precedesRequests() {
    return first != null || catchingUp;
  }

  boolean hasOverflowed() {
    return overflowed;
  }

  synchronized long bytes() {
    return bytes;
  }

  /// One that is uncommitted may come to wait for anything.
  synchronized boolean waitsFor(LongPredicate test) {
    for (Delivery delivery = first; delivery != null; delivery = delivery.next) {
      long position = delivery.parcel.position();
      if (position == Parcel.UNCOMMITTED || test.test(position)) {
        return true;
      }
    }
    return false;
  }

  void add(Parcel parcel, Parcel.Recipient recipient) {
    long room = connection.outputLimit().dropAtBytes() - connection.outbox().unsentBytes();
    synchronized (this) {
      if (closed || overflowed) {
        return;
      }
      if (bytes + parcel.length() > room) {
        overflowed = true;
      } else {
        append(new Delivery(parcel, recipient));
      }
      if (announced) {
        return;
      }
      announced = true;
    }
    connection.worker().mailroom().announce(connection);
  }

  /// Makes the next parcel announce the connection to its event loop again.
  synchronized void expectMore() {
    announced = false;
  }

  /// Delivers what has arrived so far. Returns false if it stopped at an uncommitted parcel.
  boolean deliver() {
    Delivery next;
    Delivery end;
    synchronized (this) {
      next = first;
      end = last;
    }
    Outbox outbox = connection.outbox();
    boolean wasMuted = outbox.setMuted(false);
    Delivery delivered = null;
    long deliveredBytes = 0;
    try {
      while (next != null && next.parcel.position() != Parcel.UNCOMMITTED) {
        delivered = next;
        next = delivered.equals(end) ? null : delivered.next;
        deliveredBytes += cost(delivered);
        write(delivered, outbox);
      }
    } finally {
      if (delivered != null) {
        removeUpTo(delivered, deliveredBytes);
      }
      outbox.setMuted(wasMuted);
    }
    return next == null;
  }

  /// Whether all that had arrived at the first of a series of calls has now been delivered. Later
  /// parcels do not count, or a steady stream of them could keep the client's requests waiting.
  boolean catchUp() {
    if (!catchingUp) {
      synchronized (this) {
        goal = last;
      }
    }
    deliver();
    catchingUp = goal != null;
    return !catchingUp;
  }

  synchronized void close() {
    closed = true;
    for (Delivery delivery = first; delivery != null; delivery = delivery.next) {
      delivery.parcel.close();
    }
    first = null;
    last = null;
    bytes = 0;
  }

  private void append(Delivery delivery) {
    delivery.parcel.hold();
    if (last == null) {
      first = delivery;
    } else {
      last.next = delivery;
    }
    last = delivery;
    bytes += cost(delivery);
  }

  private void write(Delivery delivery, Outbox outbox) {
    if (delivery.equals(goal)) {
      goal = null;
    }
    try (Parcel parcel = delivery.parcel) {
      if (!connection.isFinished() && !parcel.isWithdrawn()) {
        outbox.dependOn(parcel.position());
        delivery.recipient.receive(parcel.address(), parcel.length());
      }
    }
  }

  private synchronized void removeUpTo(Delivery delivered, long deliveredBytes) {
    first = delivered.next;
    if (delivered.next == null) {
      last = null;
    }
    bytes -= deliveredBytes;
  }

  private static long cost(Delivery delivery) {
    return OVERHEAD_BYTES + (long) delivery.parcel.length();
  }
}
