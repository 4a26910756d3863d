package io.santoku.cluster.forward;

import io.santoku.network.Outbox;
import io.santoku.network.routing.Forwarder.Matching;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/// For a session whose replies come in any order, and name their requests.
final class MatchingCutter extends ReplyCutter {
  private final Matching matching;
  private final Map<Long, Long> numbersById = new HashMap<>();

  MatchingCutter(Matching matching, Receiver receiver) {
    super(receiver);
    this.matching = matching;
  }

  @Override
  boolean expect(long number, byte[] request) {
    return numbersById.putIfAbsent(matching.idOfRequest(request), number) == null;
  }

  @Override
  void consumed(long number, Outbox outbox) {}

  @Override
  boolean hasPartialReply(Outbox outbox) {
    return false;
  }

  @Override
  void cut(long address, int length) {
    gather(address, length);
    int done = 0;
    while (done < gatheredBytes) {
      int replyBytes = matching.lengthOfReply(gathered, done, gatheredBytes - done);
      if (replyBytes <= 0 || replyBytes > gatheredBytes - done) {
        break;
      }
      byte[] reply = Arrays.copyOfRange(gathered, done, done + replyBytes);
      done += replyBytes;
      Long number = numbersById.remove(matching.idOfReply(reply));
      if (number != null) {
        receiver.receive(number, reply);
      }
    }
    discard(done);
  }
}
