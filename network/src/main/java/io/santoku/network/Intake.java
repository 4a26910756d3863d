package io.santoku.network;

import io.netty.channel.ChannelConfig;
import io.santoku.engine.effect.Journal;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.MemoryExhaustedException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// A connection's requests on their way in. It offers them to the session where they were received,
/// keeps in a [Backlog] what cannot run yet, and bounds how large and how fast that grows.
///
/// A connection that waits goes on receiving, at a limited rate, because many clients send a whole
/// pipeline before they read.
final class Intake implements AutoCloseable {
  private static final int BATCHES_PER_GO = 32;
  private static final int WAITING_BYTES_PER_TICK = 4 << 20;
  private static final int MAX_BYTES_BEFORE_LOGIN = 1 << 20;

  private final Connection connection;
  private final ChannelConfig channel;
  private final Backlog backlog;
  private int batchesThisGo;
  private long bytesWhileWaiting;
  private boolean closed;

  /// The latest question to the journal, for as long as requests that came before it are waiting.
  /// The session is offered no others meanwhile, so that the answer holds for all that it runs.
  private @Nullable Question question;

  Intake(Connection connection, ChannelConfig channel, Allocator allocator) {
    this.connection = connection;
    this.channel = channel;
    this.backlog = new Backlog(allocator);
  }

  /// From another thread, a recent value.
  int unprocessedBytes() {
    return Math.max(backlog.length(), 0);
  }

  /// Shows the session bytes that it is about to be given.
  void expect(Session session, long address, int length) {
    if (backlog.isEmpty()) {
      session.expect(address, length);
    }
  }

  void receive(Session session, long address, int length) {
    try {
      if (backlog.isEmpty()) {
        int done = serve(session, address, length);
        if (done < length && !connection.isFinished()) {
          backlog.append(address + done, length - done);
        }
      } else {
        backlog.append(address, length);
        serveBacklog(session);
      }
      limit(session, length);
    } catch (MemoryExhaustedException full) {
      connection.drop(NetworkCounter.DROPPED_FOR_INPUT, full.getMessage());
    }
  }

  /// Runs the requests that have been waiting.
  void resume(Session session) {
    beginGo();
    serveBacklog(session);
    if (bytesWhileWaiting > 0 && connection.canRun()) {
      receiveAtFullRate();
    }
  }

  /// One question serves for all the input that has arrived. See [Connection#freshness].
  Freshness askForFreshness(Journal journal) {
    if (question == null || !journal.equals(question.journal)) {
      question = new Question(journal, connection.receivedBytes());
      journal.whenCurrent(question.answer::complete);
      var _ = question.answer.thenRun(connection::wake);
      connection.park(false);
      return Freshness.PENDING;
    } else if (!question.answer.isDone()) {
      connection.park(false);
      return Freshness.PENDING;
    }
    return question.answer.resultNow() ? Freshness.CURRENT : Freshness.UNKNOWN;
  }

  boolean isKnownCurrent(Journal journal) {
    return question != null && journal.equals(question.journal) && question.answer.getNow(false);
  }

  /// Allows a further few batches before other connections must be served.
  void beginGo() {
    batchesThisGo = 0;
  }

  /// Forgets waiting requests that have been run elsewhere.
  void skip(int bytes) {
    backlog.consume(bytes);
  }

  void tick() {
    if (bytesWhileWaiting > 0) {
      receiveAtFullRate();
    }
  }

  @Override
  public void close() {
    closed = true;
    backlog.close();
  }

  private int serve(Session session, long address, int length) {
    int done = 0;
    while (done < length && connection.canRun()) {
      if (++batchesThisGo > BATCHES_PER_GO) {
        connection.letOthersRun();
        break;
      }
      int consumed = session.serve(address + done, length - done);
      if (consumed == 0) {
        break;
      }
      done += consumed;
    }
    connection.served();
    return done;
  }

  private void serveBacklog(Session session) {
    if (question != null) {
      Question asked = question;
      serveBacklog(session, bytesBefore(asked));
      if (closed || !asked.equals(question) || (bytesBefore(asked) > 0 && !connection.canRun())) {
        return;
      }
      question = null;
    }
    serveBacklog(session, backlog.length());
  }

  private int bytesBefore(Question asked) {
    return (int) (backlog.length() - (connection.receivedBytes() - asked.receivedBytes));
  }

  private void serveBacklog(Session session, int bytes) {
    int done = serve(session, backlog.address(), bytes);
    if (!closed) {
      backlog.consume(done);
    }
  }

  private void limit(Session session, int newBytes) {
    if (backlog.length() + session.queuedBytes() > connection.limits().maxInputBytes()) {
      connection.drop(
          NetworkCounter.DROPPED_FOR_INPUT, "its requests passed client-query-buffer-limit");
    } else if (backlog.length() > MAX_BYTES_BEFORE_LOGIN && session.mustLogIn()) {
      connection.drop(
          NetworkCounter.DROPPED_FOR_INPUT, "its requests piled up before it logged in");
    } else if (connection.isWaiting()) {
      bytesWhileWaiting += newBytes;
      if (bytesWhileWaiting > WAITING_BYTES_PER_TICK) {
        channel.setAutoRead(false);
      }
    }
  }

  private void receiveAtFullRate() {
    bytesWhileWaiting = 0;
    channel.setAutoRead(true);
  }

  /// Whether a journal's store is current, asked when the connection had received so many bytes.
  private static final class Question {
    final Journal journal;
    final long receivedBytes;
    final CompletableFuture<Boolean> answer = new CompletableFuture<>();

    Question(Journal journal, long receivedBytes) {
      this.journal = journal;
      this.receivedBytes = receivedBytes;
    }
  }
}
