package io.santoku.redis.blocking;

import io.santoku.engine.lock.LockSet;
import io.santoku.network.Connection;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One client's dealings with the [WaitingRoom]. Its event loop owns it.
public final class Visitor {
  /// A command that needs many partitions might never find them all without an offer.
  private static final int MAX_TIMES_STANDING_BACK = 32;

  private WaitingRoom room;
  private final Connection connection;

  /// Those that its writes have made since it last waited for them.
  private final Deque<Offer> offersMade = new ArrayDeque<>(0);

  private volatile @Nullable BlockedClient blocked;

  /// The offer that its blocking command is running under.
  private @Nullable Offer offerTaken;

  private int timesStoodBack;

  public Visitor(WaitingRoom room, Connection connection) {
    this.room = room;
    this.connection = connection;
  }

  /// Goes to another shard's room. It must not be blocked, nor [have to wait][#waitsForOwnOffers].
  public void moveTo(WaitingRoom other) {
    room = other;
  }

  /// Null unless its command has blocked. Any thread may ask.
  public @Nullable BlockedClient blocked() {
    return blocked;
  }

  /// Gets in line, or stays there, under the locks of the keys.
  public BlockedClient block(KeyWait wait, int database, Supplier<long[]> keyHashes) {
    BlockedClient client = blocked;
    if (client == null) {
      client = new BlockedClient(connection, wait);
      room.enter(client, database, keyHashes.get());
      blocked = client;
    } else {
      room.foundNothing(client);
    }
    return client;
  }

  /// The wait that its command is to go back to without running, because the offer that gave it its
  /// turn has ended. Null if it is to run.
  public @Nullable KeyWait waitToResume() {
    BlockedClient client = blocked;
    return client == null || room.offerTo(client) != null ? null : client.keyWait();
  }

  /// Call it before a command. It may park the connection, and returns whether it has.
  public boolean waitsForOwnOffers() {
    if (offersMade.isEmpty() || blocked != null) {
      return false;
    }
    Offer offer = room.firstUnsettled(offersMade);
    if (offer != null) {
      offer.standBack(connection);
    }
    return offer != null;
  }

  /// Call it with a command's locks held. It may park the connection, and returns whether it has.
  public boolean standsBack(LockSet locks) {
    return room.hasOffers() && standsBackFromOffer(locks);
  }

  /// Leaves every line, once the command has been answered or the client has gone.
  public void leave() {
    BlockedClient leaving = blocked;
    if (leaving != null) {
      blocked = null;
      offerTaken = null;
      room.leave(leaving);
    }
  }

  private boolean standsBackFromOffer(LockSet locks) {
    BlockedClient client = blocked;
    Offer offer = client == null ? room.offerIn(locks) : room.offerAheadOf(client);
    if (offer == null || (client == null && ++timesStoodBack > MAX_TIMES_STANDING_BACK)) {
      timesStoodBack = 0;
      offerTaken = client == null ? null : room.offerTo(client);
      return false;
    }
    offer.standBack(connection);
    return true;
  }

  boolean isWaitingIn(Line line) {
    return blocked != null && !blocked.turn().isDone() && line.clients.contains(blocked);
  }

  /// Under the room's lock.
  void made(Offer offer) {
    offersMade.add(offer);
    if (offerTaken != null) {
      offerTaken.consequences.add(offer);
    }
  }
}
