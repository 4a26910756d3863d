package io.santoku.memcached;

import io.santoku.memcached.request.Request;
import io.santoku.network.routing.Forwarder;
import io.santoku.network.routing.ReplyOrder;
import io.santoku.network.routing.Undelivered;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A `flush_all` on its way to every shard. It is acknowledged only if all of them do so.
final class ClusterFlush implements Forwarder.Outcome {
  private final Desk desk;
  private final ReplyOrder.Place place;
  private final byte[] request;
  private final byte[] acknowledgement;
  private int unanswered;
  private boolean mayHaveFlushed;
  private byte @Nullable [] refusal;
  private @Nullable String failure;

  ClusterFlush(Desk desk, ReplyOrder.Place place, byte[] request, Request parsed) {
    this.desk = desk;
    this.place = place;
    this.request = request;
    this.acknowledgement = desk.acknowledgement(parsed);
  }

  void send(Forwarder forwarder, int shardCount) {
    unanswered = shardCount;
    for (int shard = 0; shard < shardCount; shard++) {
      forwarder.send(shard, request, false, this);
    }
  }

  @Override
  public void answered(byte[] reply) {
    if (Arrays.equals(reply, acknowledgement)) {
      mayHaveFlushed = true;
    } else {
      refusal = reply;
    }
    countDown();
  }

  @Override
  public void failed(Undelivered why) {
    mayHaveFlushed |= why.mayHaveRun();
    failure = why.getMessage();
    countDown();
  }

  private void countDown() {
    if (--unanswered > 0) {
      return;
    }
    if (failure != null) {
      desk.fail(place, request, new Undelivered(failure, mayHaveFlushed));
    } else if (refusal != null && mayHaveFlushed) {
      desk.fail(place, request, new Undelivered("only some shards were flushed", true));
    } else {
      place.fill(refusal == null ? acknowledgement : refusal);
    }
  }
}
