package io.santoku.redis.router;

import io.santoku.network.Connection;
import io.santoku.network.routing.Forwarder;
import io.santoku.network.routing.ReplyOrder;
import io.santoku.network.routing.Undelivered;
import io.santoku.redis.command.Client;
import io.santoku.redis.data.TransactionCommands;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/// Takes one client's requests to the shards, and comes back with a reply for each, be it an error.
/// Only the client's event loop uses it.
///
/// A node that has just stopped leading [turns requests away][Signals#NOT_HERE]. They are sent
/// again once all that followed them to that shard have come back too, and so keep their order.
final class Courier implements AutoCloseable {
  /// The code of an error after which a write may or may not have happened.
  static final String UNCERTAIN = "UNCERTAIN";

  private static final long RETRY_MILLIS = 10;
  private static final int MAX_TRIES = 500;

  private final Client client;
  private final Connection connection;
  private final Forwarder forwarder;
  private final Map<Integer, Lane> lanes = new HashMap<>();
  private StandIn standIn;
  private int turnedAwayCount;
  private boolean isClosed;

  Courier(Client client, Forwarder.Source forwarders) {
    this.client = client;
    this.connection = client.connection;
    this.standIn = StandIn.of(client);
    this.forwarder = forwarders.open(connection, StandIn.PROTOCOL, () -> standIn.introduction());
  }

  private static byte[] notRun(String reason) {
    return Encoded.error("TRYAGAIN The command has not run: " + reason);
  }

  ReplyOrder replies() {
    return forwarder.replies();
  }

  /// Whether more may be sent. If not, it has parked the connection.
  boolean hasRoom() {
    if (turnedAwayCount > 0) {
      connection.park(false);
      return false;
    }
    return forwarder.hasRoom();
  }

  /// For when the client may have changed its user or protocol.
  void followClient() {
    var current = StandIn.of(client);
    if (!current.equals(standIn)) {
      standIn = current;
      forwarder.reintroduce();
    }
  }

  /// Of a transaction's replies, the result has only the last.
  CompletableFuture<byte[]> send(int shard, byte[] request, boolean isRepeatable) {
    return send(shard, request, isRepeatable, UnaryOperator.identity());
  }

  /// `renewal` makes of the first request what is to be sent to a later leader.
  CompletableFuture<byte[]> send(
      int shard, byte[] request, boolean isRepeatable, UnaryOperator<byte[]> renewal) {
    var trip = new Trip(lanes.computeIfAbsent(shard, Lane::new), request, isRepeatable, renewal);
    trip.start();
    return trip.reply;
  }

  @Override
  public void close() {
    isClosed = true;
    forwarder.close();
  }

  /// The requests for one shard.
  private final class Lane {
    final int shard;
    final List<Trip> turnedAway = new ArrayList<>(0);
    int underWay;

    Lane(int shard) {
      this.shard = shard;
    }

    void cameBack() {
      if (--underWay == 0 && !turnedAway.isEmpty()) {
        var _ = connection.schedule(this::tryAgain, RETRY_MILLIS);
      }
    }

    void giveUp(String reason) {
      if (!turnedAway.isEmpty()) {
        takeTurnedAway().forEach(trip -> trip.reply.complete(notRun(reason)));
      }
    }

    private void tryAgain() {
      if (isClosed || turnedAway.isEmpty()) {
        return;
      } else if (turnedAway.getFirst().tries == MAX_TRIES) {
        giveUp("its shard has no leader");
      } else {
        takeTurnedAway().forEach(Trip::start);
      }
    }

    private List<Trip> takeTurnedAway() {
      List<Trip> taken = List.copyOf(turnedAway);
      turnedAway.clear();
      turnedAwayCount -= taken.size();
      connection.wake();
      return taken;
    }
  }

  private final class Trip implements Forwarder.Outcome {
    final CompletableFuture<byte[]> reply = new CompletableFuture<>();
    int tries;

    private final Lane lane;
    private final byte[] request;
    private final boolean isRepeatable;
    private final UnaryOperator<byte[]> renewal;

    Trip(Lane lane, byte[] request, boolean isRepeatable, UnaryOperator<byte[]> renewal) {
      this.renewal = renewal;
      this.lane = lane;
      this.request = request;
      this.isRepeatable = isRepeatable;
    }

    void start() {
      lane.underWay++;
      forwarder.send(lane.shard, tries++ == 0 ? request : resending(request), isRepeatable, this);
    }

    @Override
    public byte[] resending(byte[] sent) {
      return renewal.apply(request);
    }

    @Override
    public void answered(byte[] replies) {
      int last = 0;
      int refusal = -1;
      while (isQueueing(replies, last)) {
        refusal = refusal < 0 && replies[last] == '-' ? last : refusal;
        last = Encoded.afterLine(replies, last);
      }
      if (last < replies.length && replies[last] == Signals.NOT_HERE) {
        lane.turnedAway.add(this);
        turnedAwayCount++;
        lane.cameBack();
      } else if (refusal >= 0) {
        String reason = Encoded.textAt(replies, refusal);
        finish(Encoded.error(TransactionCommands.discardedBecauseOf(reason).text()), true);
      } else {
        finish(last == 0 ? replies : Arrays.copyOfRange(replies, last, replies.length), true);
      }
    }

    @Override
    public void failed(Undelivered why) {
      String reason = String.valueOf(why.getMessage());
      boolean isUncertain = why.mayHaveRun() && !isRepeatable;
      finish(
          isUncertain
              ? Encoded.error(
                  UNCERTAIN + " The outcome is unknown, as the command may have run: " + reason)
              : notRun(reason),
          isUncertain);
    }

    private void finish(byte[] result, boolean mayHaveRun) {
      if (mayHaveRun) {
        lane.giveUp("its shard's leader changed, and a later command has overtaken it");
      }
      lane.cameBack();
      reply.complete(result);
    }

    /// Whether a reply is to a command's being queued: a line, with more to come.
    private static boolean isQueueing(byte[] replies, int at) {
      return at < replies.length
          && (replies[at] == '+' || replies[at] == '-')
          && Encoded.afterLine(replies, at) < replies.length;
    }
  }
}
