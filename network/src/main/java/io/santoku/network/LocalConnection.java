package io.santoku.network;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.santoku.engine.memory.Memory;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A short-lived connection to a door from inside the server, for one thread that may block. Its
/// requests run on an event loop just as a socket's do, but it counts as no client.
public final class LocalConnection extends InputStream {
  /// Bounds the door's output, which waits on the heap until it is read.
  public interface Meter {
    /// Called on the event loop. If it throws, the connection is closed, and reading ends with
    /// that.
    void countBytes(int bytes) throws IOException;
  }

  private static final byte[] END = new byte[0];

  private final Worker worker;
  private final long deadlineNanos;
  private final Meter meter;
  private final BlockingQueue<byte[]> output = new LinkedBlockingQueue<>();
  private final DoorSide doorSide = new DoorSide();
  private volatile @Nullable IOException overflow;

  private byte[] piece = END;
  private int position;
  private boolean hasEnded;

  /// @param opener is called on the worker's loop
  /// @param lifetime after which reads fail, rather than wait
  public LocalConnection(
      Worker worker,
      Endpoints endpoints,
      Function<Connection, Session> opener,
      Duration lifetime,
      Meter meter) {
    this.worker = worker;
    this.deadlineNanos = System.nanoTime() + lifetime.toNanos();
    this.meter = meter;
    worker.execute(() -> doorSide.open(endpoints, opener));
  }

  public void send(List<byte[]> requests) {
    worker.execute(() -> doorSide.feed(requests));
  }

  @Override
  public int read() throws IOException {
    return awaitOutput() ? piece[position++] & 0xff : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (length == 0) {
      return 0;
    } else if (!awaitOutput()) {
      return -1;
    }
    int count = Math.min(length, piece.length - position);
    System.arraycopy(piece, position, into, offset, count);
    position += count;
    return count;
  }

  @Override
  public void close() {
    worker.execute(doorSide::kill);
  }

  private boolean awaitOutput() throws IOException {
    if (position == piece.length && !hasEnded) {
      piece = nextPiece();
      position = 0;
      hasEnded = piece.length == 0;
    }
    if (hasEnded && overflow != null) {
      throw overflow;
    }
    return !hasEnded;
  }

  private byte[] nextPiece() throws IOException {
    try {
      byte[] next = output.poll(deadlineNanos - System.nanoTime(), NANOSECONDS);
      if (next == null) {
        throw new SocketTimeoutException("There was no reply in time");
      }
      return next;
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("The server is stopping");
    }
  }

  /// Belongs to the event loop.
  private final class DoorSide implements InnerSession {
    private @Nullable Connection connection;
    private volatile @Nullable Session door;

    void open(Endpoints endpoints, Function<Connection, Session> opener) {
      Connection opened = worker.openInner(endpoints, this);
      if (opened == null) {
        output.add(END);
        return;
      }
      connection = opened;
      try {
        door = opener.apply(opened);
      } catch (RuntimeException cause) {
        opened.failed(cause);
      }
    }

    void feed(List<byte[]> requests) {
      if (connection != null && !connection.isFinished()) {
        connection.feed(requests);
      }
    }

    void kill() {
      if (connection != null) {
        connection.kill();
      }
    }

    @Override
    public void sent(long address, int length) {
      if (length == 0 || overflow != null) {
        return;
      }
      try {
        meter.countBytes(length);
      } catch (IOException tooMuch) {
        overflow = tooMuch;
        kill();
        return;
      }
      var bytes = new byte[length];
      Memory.copy(address, bytes, length);
      output.add(bytes);
    }

    @Override
    public @Nullable Session door() {
      return door;
    }

    @Override
    public int serve(long input, int length) {
      return Objects.requireNonNull(door).serve(input, length);
    }

    @Override
    public void tookBack(int doneBytes) {}

    @Override
    public void tick() {}

    @Override
    public void close() {
      try (Session _ = door) {
        output.add(END);
      }
    }
  }
}
