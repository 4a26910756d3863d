package io.santoku.network;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.engine.Entry;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.table.Records;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/// The least protocol that exercises a connection. A request is two bytes, a verb and a database
/// digit, and its reply is the verb. All requests use one key, so they contend for one lock.
///
/// `w` writes, `r` reads, `p` touches no data, and `s` keeps the event loop busy for [#SLOW]. `a`
/// pushes `!` to every client, and `x` does so in a transaction that goes on to write. `g` writes
/// too, but is put off while the store is out of service.
final class TinyDoor implements Door {
  static final Duration SLOW = Duration.ofMillis(1500);
  static final long KEY_HASH = 0;

  private final Consumer<Connection> onOpen;

  TinyDoor() {
    this(_ -> {});
  }

  TinyDoor(Consumer<Connection> onOpen) {
    this.onOpen = onOpen;
  }

  @Override
  public Session open(Connection connection) {
    onOpen.accept(connection);
    return new TinySession(connection);
  }

  @Override
  public byte[] explain(Refusal refusal) {
    return refusal.name().getBytes(US_ASCII);
  }

  /// Pushes one byte to every client.
  static void announce(Network network, Parcel.Source source, char news) {
    try (Parcel parcel = source.newParcel(1)) {
      Memory.putByte(parcel.address(), news);
      for (Connection connection : network.connections()) {
        if (connection.session() instanceof Parcel.Recipient recipient) {
          parcel.sendTo(recipient);
        }
      }
    }
  }

  private record TinySession(Connection connection) implements Session, Parcel.Recipient {
    @Override
    public int serve(long input, int length) {
      if (length < 2) {
        return 0;
      }
      if (!connection.catchUpOnParcels()) {
        return 0;
      }
      byte verb = Memory.getByte(input);
      if (verb == 'g' && connection.store().outOfService() != null) {
        connection.retrySoon();
        return 0;
      } else if (verb == 'a') {
        announce(connection.worker().network(), connection, '!');
      } else if (verb == 's') {
        long endNanos = System.nanoTime() + SLOW.toNanos();
        while (endNanos - System.nanoTime() > 0) {
          LockSupport.parkNanos(endNanos - System.nanoTime());
        }
      } else if (verb != 'p' && !useKey(input, verb)) {
        return 0;
      }
      connection.outbox().write(input, 1);
      return 2;
    }

    @Override
    public void receive(long address, int length) {
      connection.outbox().write(address, length);
    }

    @Override
    public long queuedBytes() {
      return 0;
    }

    @Override
    public boolean mustLogIn() {
      return false;
    }

    @Override
    public void close() {}

    private boolean useKey(long request, byte verb) {
      Transaction transaction = connection.worker().workspace().transaction();
      transaction.locks().addKey(KEY_HASH);
      if (!connection.tryBegin()) {
        return false;
      }
      int database = Memory.getByte(request + 1) - '0';
      Entry entry = new Entry(transaction).find(database, request + 1, 1, KEY_HASH);
      if (verb == 'x') {
        announce(connection.worker().network(), connection, '!');
      }
      if (verb != 'r') {
        entry.setString(new Slice().wrap(request, 1), Records.NO_DEADLINE, Cause.SET);
      }
      connection.commit();
      return true;
    }
  }
}
