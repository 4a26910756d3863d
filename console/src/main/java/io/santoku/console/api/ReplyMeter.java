package io.santoku.console.api;

import io.santoku.console.http.MemoryBudget;
import io.santoku.redis.client.LocalClient;
import java.io.IOException;

/// Takes memory for the replies on one connection, until it is closed. Thread-safe.
final class ReplyMeter implements LocalClient.Meter {
  /// The replies are more than one connection may be sent.
  static final class Overflow extends IOException {
    private Overflow() {
      super(
          "The reply is longer than " + MAX_BYTES + " bytes, which is more than the console takes");
    }
  }

  private static final int MAX_BYTES = 8 << 20;

  /// A reply is held as it came, as an answer, and as text.
  private static final int COPIES = 3;

  private static final int BYTES_PER_ANSWER = 80;

  private final MemoryBudget.Share memory;
  private long replyBytes;
  private long takenBytes;
  private boolean isClosed;

  ReplyMeter(MemoryBudget.Share memory) {
    this.memory = memory;
  }

  @Override
  public synchronized void countBytes(int bytes) throws IOException {
    replyBytes += bytes;
    if (replyBytes > MAX_BYTES) {
      throw new Overflow();
    }
    take((long) COPIES * bytes);
  }

  @Override
  public synchronized void countAnswer() throws IOException {
    take(BYTES_PER_ANSWER);
  }

  synchronized void close() {
    isClosed = true;
    memory.giveBack(takenBytes);
    takenBytes = 0;
  }

  private void take(long bytes) throws IOException {
    if (isClosed) {
      throw new IOException("The connection is closed");
    }
    memory.take(bytes);
    takenBytes += bytes;
  }
}
