package io.santoku.cluster.forward;

import io.santoku.engine.memory.Memory;
import io.santoku.network.Outbox;
import java.util.Arrays;

/// Cuts all that a session sends into the replies to its requests.
abstract sealed class ReplyCutter permits OrderedCutter, MatchingCutter {
  private static final int MAX_REPLY_BYTES = 1 << 30;
  private static final int KEPT_BYTES = 1024;

  interface Receiver {
    void receive(long number, byte[] reply);
  }

  final Receiver receiver;

  /// The start of a reply whose end is yet to be sent.
  byte[] gathered = {};

  int gatheredBytes;

  ReplyCutter(Receiver receiver) {
    this.receiver = receiver;
  }

  /// Before a request is first offered. If it returns false, ask again after the next reply.
  abstract boolean expect(long number, byte[] request);

  /// The session has consumed all of the request that was expected last.
  abstract void consumed(long number, Outbox outbox);

  /// Whether the session has written part of the reply to a request that it has not consumed.
  abstract boolean hasPartialReply(Outbox outbox);

  abstract void cut(long address, int length);

  final void gather(long address, int length) {
    long needed = (long) gatheredBytes + length;
    if (needed > MAX_REPLY_BYTES) {
      throw new IllegalStateException("a forwarded reply may have " + MAX_REPLY_BYTES + " bytes");
    } else if (needed > gathered.length) {
      gathered =
          Arrays.copyOf(gathered, Math.clamp(2L * gathered.length, (int) needed, MAX_REPLY_BYTES));
    }
    Memory.copy(address, gathered, gatheredBytes, length);
    gatheredBytes += length;
  }

  /// Forgets the first of the gathered bytes.
  final void discard(int count) {
    gatheredBytes -= count;
    if (gatheredBytes == 0 && gathered.length > KEPT_BYTES) {
      gathered = new byte[0];
    } else if (count > 0) {
      System.arraycopy(gathered, count, gathered, 0, gatheredBytes);
    }
  }
}
