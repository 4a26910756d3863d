package io.santoku.tarantool;

import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageType;
import io.santoku.engine.tuple.MessageWriter;
import io.santoku.engine.tuple.Messages;
import io.santoku.network.Connection;
import io.santoku.network.Parcel;
import io.santoku.tarantool.app.Caller;
import io.santoku.tarantool.app.Procedures;
import java.util.concurrent.atomic.AtomicLong;

/// One connection's requests that the application's thread has yet to answer. Their replies come
/// back as [parcels][Parcel], in the order in which they end.
///
/// As in Tarantool, requests *start* in the order in which they were sent. So before the event loop
/// runs one itself, it [waits][#haveAllStarted] for the application to have begun these.
final class Errands implements Parcel.Recipient {
  private static final int MAX_REQUESTS = 768;
  private static final int MAX_BYTES = 16 << 20;

  private final Services services;
  private final Connection connection;

  /// Of the requests. The application's thread takes from it.
  private final AtomicLong bytes = new AtomicLong();

  private int count;
  private boolean awaitsRoom;

  /// The number of the latest request, and of the latest for which the application has been asked
  /// and has said that it has begun.
  private long latest;

  private long asked;
  private volatile long started;

  private volatile boolean isLetIn = true;

  Errands(Services services, Connection connection) {
    this.services = services;
    this.connection = connection;
  }

  @Override
  public Connection connection() {
    return connection;
  }

  @Override
  public void receive(long address, int length) {
    connection.outbox().write(address, length);
    count--;
    if (!isLetIn) {
      connection.closeAfterReplies();
    } else if (awaitsRoom) {
      awaitsRoom = false;
      connection.wake();
    }
  }

  /// For a new connection. As in Tarantool, the error of a trigger is its only reply, with sync
  /// zero.
  void runConnectTriggers(Caller caller) {
    if (services.procedures().hasConnectTriggers()) {
      isLetIn = false;
      services.procedures().sessionOpened(caller, new Welcome());
    }
  }

  /// If not, it parks the connection until it has.
  boolean hasPassedConnectTriggers() {
    boolean hasPassed = isLetIn;
    if (!hasPassed) {
      connection.park(true);
    }
    return hasPassed;
  }

  boolean isEmpty() {
    return count == 0 && isLetIn;
  }

  /// If not, it parks the connection until one has been answered.
  boolean haveRoom() {
    awaitsRoom = count >= MAX_REQUESTS || bytes.get() > MAX_BYTES;
    if (awaitsRoom) {
      connection.park(true);
    }
    return !awaitsRoom;
  }

  /// If not, it parks the connection until they have.
  boolean haveAllStarted(Caller caller) {
    if (count == 0 || started == latest) {
      return true;
    }
    if (asked != latest) {
      asked = latest;
      services.procedures().read(caller, _ -> Messages.tuple(), new Marker(latest));
    }
    connection.park(false);
    return false;
  }

  /// Counts a request in, and returns what will answer it.
  Procedures.Completion add(Request request) {
    count++;
    latest++;
    bytes.addAndGet(request.bytes);
    return new Answer(request.sync, request.bytes, request.type);
  }

  /// What Tarantool 1.6 made of a function's results: a lone list of tuples is the list itself, and
  /// anything but an array is put into one.
  private static void writeAsTuples(byte[] results, MessageWriter out) {
    var reader = new MessageReader(results);
    int count = reader.readArrayHeader();
    int first = reader.position();
    if (count == 1 && reader.type() == MessageType.ARRAY) {
      int elements = reader.readArrayHeader();
      if (elements > 0 && reader.type() == MessageType.ARRAY) {
        count = elements;
      } else {
        reader.moveTo(first);
      }
    }
    Reply.endArray(out, Reply.beginArray(out), count);
    for (int i = 0; i < count; i++) {
      if (reader.type() != MessageType.ARRAY) {
        out.arrayHeader(1);
      }
      out.append(reader.readEncoded());
    }
  }

  private final class Answer implements Procedures.Completion {
    private final long sync;
    private final int requestBytes;
    private final RequestType type;

    Answer(long sync, int requestBytes, RequestType type) {
      this.sync = sync;
      this.requestBytes = requestBytes;
      this.type = type;
    }

    @Override
    public void succeeded(byte[] results, long position) {
      var reply = new Reply();
      int version = services.catalog().schema().version();
      if (type == RequestType.CALL_16) {
        writeAsTuples(results, reply.beginData(sync, version));
      } else {
        reply.succeed(sync, version, results);
      }
      send(reply, position);
    }

    @Override
    public void failed(BoxException error, long position) {
      boolean isProcedure =
          type == RequestType.CALL || type == RequestType.CALL_16 || type == RequestType.EVAL;
      BoxException told =
          isProcedure && services.catalog().store().shard() != null
              ? ShardLink.ofOneStep(error)
              : error;
      send(new Reply().fail(sync, services.catalog().schema().version(), told), position);
    }

    private void send(Reply reply, long position) {
      bytes.addAndGet(-requestBytes);
      try {
        reply.sendTo(Errands.this, services.network().parcelsAt(position));
      } catch (MemoryExhaustedException _) {
        connection.kill();
      }
    }
  }

  private final class Welcome implements Procedures.Completion {
    @Override
    public void succeeded(byte[] results, long position) {
      isLetIn = true;
      connection.wake();
    }

    @Override
    public void failed(BoxException error, long position) {
      new Answer(0, 0, RequestType.NOP).failed(error, position);
    }
  }

  /// Follows the requests through the application's queue.
  private final class Marker implements Procedures.Completion {
    private final long number;

    Marker(long number) {
      this.number = number;
    }

    @Override
    public void succeeded(byte[] results, long position) {
      arrive();
    }

    @Override
    public void failed(BoxException error, long position) {
      arrive();
    }

    private void arrive() {
      started = number;
      connection.wake();
    }
  }
}
