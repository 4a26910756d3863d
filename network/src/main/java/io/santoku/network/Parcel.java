package io.santoku.network;

import io.santoku.engine.memory.Allocator;
import java.util.concurrent.atomic.AtomicInteger;

/// The off-heap bytes of a *push*: something that clients are told without having asked.
///
/// Any thread may make one, fill it, send it to any number of recipients, and close it:
///
///     try (Parcel parcel = source.newParcel(length)) {
///       Memory.copy(message, parcel.address(), length);
///       recipients.forEach(parcel::sendTo);
///     }
///
/// The recipients share the one copy. Each connection gets its parcels in the order in which they
/// were sent, between two replies, and before the reply to any request that arrives later.
///
/// Like a reply, a parcel is held until its journal position is safe. One that is made inside a
/// transaction has no position until the commit, and keeps its place in line meanwhile. So parcels
/// sent under a key's lock arrive in the order of the writes to that key.
public final class Parcel implements AutoCloseable {
  static final long UNCOMMITTED = -1;

  /// Makes parcels, and decides what they wait for: a [Connection], or [Network#parcelsAt].
  public interface Source {
    /// The length is above zero. It throws if there is no memory.
    Parcel newParcel(int length);

    /// Has nobody receive one of its parcels if the running transaction goes back past this point.
    default void withdrawIfUndone(Parcel parcel) {}
  }

  /// Puts parcels into one client's protocol.
  public interface Recipient {
    Connection connection();

    /// Writes to the connection's outbox, on its event loop.
    void receive(long address, int length);
  }

  private final Allocator allocator;
  private final long address;
  private final int length;
  private final AtomicInteger holders = new AtomicInteger(1);
  private volatile long position;

  /// Set before the position, and read after it.
  private boolean isWithdrawn;

  Parcel(Allocator allocator, int length, long position) {
    this.allocator = allocator;
    this.address = allocator.allocate(length);
    this.length = length;
    this.position = position;
  }

  /// The bytes must not change once the parcel has been sent.
  public long address() {
    return address;
  }

  public int length() {
    return length;
  }

  /// It never waits for the recipient: one that has fallen past its output limit is dropped.
  public void sendTo(Recipient recipient) {
    recipient.connection().inbox().add(this, recipient);
  }

  @Override
  public void close() {
    if (holders.decrementAndGet() == 0) {
      allocator.free(address, length);
    }
  }

  void withdraw() {
    isWithdrawn = true;
  }

  boolean isWithdrawn() {
    return isWithdrawn;
  }

  void hold() {
    holders.incrementAndGet();
  }

  long position() {
    return position;
  }

  void commitAt(long journalPosition) {
    position = journalPosition;
  }
}
