package io.santoku.redis.tracking;

import io.santoku.engine.memory.Slice;
import io.santoku.network.Connection;
import io.santoku.network.Parcel;
import io.santoku.redis.protocol.Reply;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One client's tracking. Its event loop changes it, and any thread may send through it.
///
/// The table of keys forgets a client only lazily, so a closed tracker lets go of its connection.
public final class Tracker {
  /// What a client must offer in order to be sent invalidations, its own or another's.
  public interface Audience {
    Connection connection();

    Reply reply();

    boolean isInSubscriberMode();
  }

  private final Tracking tracking;
  private final List<String> prefixes = new ArrayList<>();
  private volatile @Nullable Audience owner;

  /// Null while tracking is off.
  private volatile @Nullable TrackingMode mode;

  private volatile boolean redirectIsBroken;
  private boolean makesException;
  private boolean commandHasRead;

  public Tracker(Tracking tracking, Audience owner) {
    this.tracking = tracking;
    this.owner = owner;
  }

  /// Null while tracking is off.
  public @Nullable TrackingMode mode() {
    return mode;
  }

  public List<String> prefixes() {
    return prefixes.stream().sorted().toList();
  }

  public boolean isRedirectBroken() {
    return redirectIsBroken;
  }

  /// Whether the next command goes against the mode's rule, as `CLIENT CACHING` asks.
  public boolean makesException() {
    return makesException;
  }

  public void makeException() {
    makesException = true;
  }

  /// A transaction counts as one command.
  public void commandEnded(boolean keepsException) {
    makesException &= keepsException;
    commandHasRead = false;
  }

  /// Turns tracking on, or changes its mode. The prefixes are added to those that it has.
  public void start(TrackingMode started, List<String> morePrefixes) {
    List<String> added =
        morePrefixes.stream().filter(prefix -> !prefixes.contains(prefix)).toList();
    tracking.addPrefixes(added, this);
    prefixes.addAll(added);
    if (mode == null) {
      tracking.join(this);
    }
    redirectIsBroken = false;
    makesException = false;
    mode = started;
  }

  public void stop() {
    if (mode != null) {
      mode = null;
      tracking.leave(this, prefixes);
      prefixes.clear();
      redirectIsBroken = false;
      makesException = false;
    }
  }

  public void close() {
    stop();
    owner = null;
  }

  /// Whether the keys that the running command reads are to be remembered.
  public boolean remembersReads() {
    TrackingMode current = mode;
    return current != null
        && switch (current.keys()) {
          case READ -> true;
          case OPT_IN -> makesException;
          case OPT_OUT -> !makesException;
          case BROADCAST -> false;
        };
  }

  /// Under the key's lock, so that no write can slip past.
  public void remember(Slice key) {
    commandHasRead = true;
    tracking.remember(key.toString(), this);
  }

  /// Only its own event loop may ask.
  boolean commandHasRead() {
    return commandHasRead;
  }

  public boolean isBroadcast() {
    TrackingMode current = mode;
    return current != null && current.keys() == TrackingMode.Keys.BROADCAST;
  }

  boolean skipsWritesOf(@Nullable Object author) {
    TrackingMode current = mode;
    return current != null && current.skipsOwnWrites() && author != null && author.equals(owner);
  }

  /// With no keys, it says that all are invalid.
  void invalidate(Collection<String> keys, Parcel.Source source) {
    TrackingMode current = mode;
    Audience client = owner;
    if (current == null || client == null) {
      return;
    }
    long redirectId = current.redirectId();
    Audience target = redirectId == 0 ? client : tracking.audience(redirectId);
    if (target == null) {
      redirectIsBroken = true;
      Invalidations.sendBrokenRedirect(client, redirectId, source);
    } else {
      Invalidations.send(target, redirectId != 0, keys, source);
    }
  }
}
