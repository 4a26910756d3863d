package io.santoku.memcached;

import io.santoku.engine.shard.Slots;
import io.santoku.memcached.request.Failure;
import io.santoku.memcached.request.Operation;
import io.santoku.memcached.request.Parser;
import io.santoku.memcached.request.Request;
import io.santoku.network.routing.Cluster;
import io.santoku.network.routing.Forwarder;
import io.santoku.network.routing.ReplyOrder;
import io.santoku.network.routing.Topology;
import io.santoku.network.routing.Undelivered;
import org.jspecify.annotations.Nullable;

/// Sends one client's requests to their shards as they came, and answers those that use no data.
///
/// Neighbours in a batch that are for one shard make a *run*, which is sent and answered as one.
final class Relay implements BatchRunner {
  private static final Failure NOT_FORMED = Failure.unavailable("the cluster has not formed yet");
  private static final Failure NO_LISTING =
      Failure.malformed("stats cachedump is not supported in a cluster");

  /// Only a shard's leader would know of it, and that changes whenever the cluster rebalances.
  private static final Failure NO_DELAY =
      Failure.malformed("flush_all with a delay is not supported in a cluster");

  private final Desk desk;
  private final Cluster cluster;
  private final Forwarder forwarder;
  private final ReplyOrder replies;

  /// The `get` of many keys that the input is in the middle of.
  private @Nullable SplitGet splitGet;

  private int runShard;
  private long runAddress;
  private int runBytes;
  private boolean runWrites;

  Relay(Desk desk, Cluster cluster, Forwarder forwarder) {
    this.desk = desk;
    this.cluster = cluster;
    this.forwarder = forwarder;
    this.replies = forwarder.replies();
  }

  @Override
  public Parser parserFor(long firstInput) {
    return desk.parserFor(firstInput);
  }

  @Override
  public int serve(MemcachedSession session, Parser parser, long input, int length) {
    if (!forwarder.hasRoom()) {
      return 0;
    }
    int size = desk.batch.read(session, parser, input, input + length);
    int done = 0;
    for (int i = 0; i < size && session.connection.canRun(); i++) {
      Request request = desk.batch.get(i);
      if (!take(session, parser, request, input + done)) {
        break;
      }
      done += request.bytes;
      session.guest().countCommands(request.moreKeys == null ? 1 : 0);
      if (!session.movePast(request)) {
        break;
      }
    }
    sendRun();
    if (splitGet != null) {
      splitGet.sendKeys();
    }
    return done;
  }

  @Override
  public void sessionClosed() {
    forwarder.close();
  }

  /// Returns false if it has parked the connection.
  private boolean take(MemcachedSession session, Parser parser, Request request, long address) {
    Topology topology = cluster.topology();
    refuseWhatCannotBeRouted(request, topology);
    if (request.operation.hasKey() && splitGet == null && request.moreKeys == null) {
      addToRun(shardOf(request, topology), request, address);
      return true;
    }
    sendRun();
    if (request.operation.hasKey()) {
      splitGet = splitGet == null ? new SplitGet(forwarder, request) : splitGet;
      splitGet.addKey(shardOf(request, topology), request);
      splitGet = request.moreKeys == null ? null : splitGet;
    } else if (splitGet != null) {
      splitGet.endWith(desk.answer(session, parser, request));
      splitGet = null;
    } else if (request.operation == Operation.FLUSH) {
      new ClusterFlush(desk, replies.reserve(), Desk.bytesAt(address, request.bytes), request)
          .send(forwarder, topology.shards().size());
    } else {
      return answerHere(session, parser, request);
    }
    return true;
  }

  private boolean answerHere(MemcachedSession session, Parser parser, Request request) {
    // The figures must include what this client has asked for.
    if (request.operation == Operation.STATS && !replies.isEmptyOrParks(false)) {
      return false;
    }
    if (request.operation == Operation.LOG_IN) {
      forwarder.reintroduce();
    }
    replies.add(desk.answer(session, parser, request));
    return true;
  }

  private static void refuseWhatCannotBeRouted(Request request, Topology topology) {
    if (request.operation == Operation.LIST_ITEMS) {
      request.refuse(NO_LISTING);
    } else if (request.operation == Operation.FLUSH && request.expiry > 0) {
      request.refuse(NO_DELAY);
    } else if (request.operation.usesData() && topology.shards().isEmpty()) {
      request.refuse(NOT_FORMED);
    }
  }

  private static int shardOf(Request request, Topology topology) {
    return topology.shardOf(Slots.of(request.key.address(), request.key.length()));
  }

  private void addToRun(int shard, Request request, long address) {
    // Its value is left out, so the shard's session would take later requests for that.
    boolean spoilsSession = request.operation == Operation.DISCARD;
    if (shard != runShard || spoilsSession) {
      sendRun();
    }
    if (runBytes == 0) {
      runShard = shard;
      runAddress = address;
      runWrites = false;
    }
    runBytes += request.bytes;
    runWrites |= request.writes();
    if (spoilsSession) {
      sendRun();
      forwarder.reintroduce();
    }
  }

  private void sendRun() {
    if (runBytes > 0) {
      byte[] requests = Desk.bytesAt(runAddress, runBytes);
      runBytes = 0;
      forwarder.send(runShard, requests, !runWrites, new Run(requests, replies.reserve()));
    }
  }

  private final class Run implements Forwarder.Outcome {
    private final byte[] requests;
    private final ReplyOrder.Place place;

    Run(byte[] requests, ReplyOrder.Place place) {
      this.requests = requests;
      this.place = place;
    }

    @Override
    public void answered(byte[] reply) {
      place.fill(reply);
    }

    @Override
    public void failed(Undelivered why) {
      desk.fail(place, requests, why);
    }
  }
}
