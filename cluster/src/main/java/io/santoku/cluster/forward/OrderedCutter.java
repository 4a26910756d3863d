package io.santoku.cluster.forward;

import io.santoku.network.Outbox;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;

/// For a session that answers each request as it consumes it. A byte of our own follows each reply
/// through the outbox, so that even an empty one is held until it is safe.
final class OrderedCutter extends ReplyCutter {
  private static final byte[] MARK = {0};

  /// For each reply that is yet to be cut, how many bytes precede its mark.
  private final Queue<Long> marks = new ArrayDeque<>();

  private long markedBytes;
  private long cutBytes;
  private long nextNumber;

  OrderedCutter(Receiver receiver) {
    super(receiver);
  }

  @Override
  boolean expect(long number, byte[] request) {
    return true;
  }

  @Override
  void consumed(long number, Outbox outbox) {
    marks.add(outbox.writtenBytes());
    outbox.write(MARK);
    markedBytes = outbox.writtenBytes();
  }

  @Override
  boolean hasPartialReply(Outbox outbox) {
    return outbox.writtenBytes() > markedBytes;
  }

  @Override
  void cut(long address, int length) {
    int done = 0;
    while (!marks.isEmpty() && marks.element() < cutBytes + length) {
      int end = (int) (marks.remove() - cutBytes);
      gather(address + done, end - done);
      byte[] reply = Arrays.copyOf(gathered, gatheredBytes);
      discard(gatheredBytes);
      done = end + MARK.length;
      receiver.receive(nextNumber++, reply);
    }
    gather(address + done, length - done);
    cutBytes += length;
  }
}
