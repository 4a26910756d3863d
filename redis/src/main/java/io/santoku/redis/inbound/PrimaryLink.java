package io.santoku.redis.inbound;

import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import io.santoku.engine.Store;
import io.santoku.engine.Threads;
import io.santoku.engine.durability.Durability;
import io.santoku.engine.durability.Failures;
import io.santoku.engine.effect.Journal;
import io.santoku.lua.Interpreter;
import io.santoku.redis.command.Replication;
import io.santoku.redis.command.Replication.Link;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.inbound.PrimaryConnection.Place;
import io.santoku.redis.inbound.PrimaryConnection.Start;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/// Follows one primary on a thread of its own, and connects again whenever it has to. Data that
/// cannot be applied ends it for good, since the two would differ from then on.
final class PrimaryLink {
  /// Where a link has left the data, for the next to go on from.
  record Bookmark(Place place, int database) {
    static final Bookmark NONE = new Bookmark(Place.NOWHERE, 0);
  }

  private static final System.Logger LOG = System.getLogger(PrimaryLink.class.getName());
  private static final long FIRST_RETRY_MILLIS = 100;
  private static final long LONGEST_RETRY_MILLIS = 5000;
  private static final long HEARTBEAT_MILLIS = 1000;
  private static final long DISK_POLL_MILLIS = 1;

  private final InetSocketAddress primary;
  private final ServerState server;
  private final Durability durability;
  private final LinkOptions options;
  private final Thread thread =
      new Thread(null, this::run, "santoku-replica", Interpreter.STACK_BYTES);
  private final CountDownLatch stopping = new CountDownLatch(1);

  private volatile PrimaryConnection connection = new PrimaryConnection();
  private volatile Bookmark bookmark;
  private volatile Link state = Link.CONNECT;
  private volatile @Nullable String problem;
  private volatile boolean hasGivenUp;
  private volatile boolean isAbandoned;
  private volatile long heardNanos = System.nanoTime();
  private long retryMillis = FIRST_RETRY_MILLIS;

  PrimaryLink(
      InetSocketAddress primary,
      Bookmark bookmark,
      ServerState server,
      Durability durability,
      LinkOptions options) {
    this.primary = primary;
    this.bookmark = bookmark;
    this.server = server;
    this.durability = durability;
    this.options = options;
  }

  void start() {
    thread.start();
  }

  /// Lets a load that has begun finish first.
  Bookmark stop() {
    stopping.countDown();
    connection.close();
    Threads.joinUninterruptibly(thread);
    return hasGivenUp ? Bookmark.NONE : bookmark;
  }

  /// Has a load end at once, which leaves the store fit only to be closed.
  void abandon() {
    isAbandoned = true;
  }

  boolean isFollowing(InetSocketAddress address) {
    return !hasGivenUp && primary.equals(address);
  }

  Replication.Primary status() {
    return new Replication.Primary(
        primary.getHostString(), primary.getPort(), state, Math.max(bookmark.place.offset(), 0));
  }

  void describe(BiConsumer<String, Object> field) {
    long silentSeconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - heardNanos);
    field.accept("master_last_io_seconds_ago", state == Link.CONNECTED ? silentSeconds : -1);
    field.accept("master_link_stopped", hasGivenUp ? 1 : 0);
    String error = problem;
    if (error != null) {
      field.accept("master_link_error", error);
    }
  }

  private void run() {
    try (var playback = new Playback(server, "primary")) {
      playback.select(bookmark.database);
      do {
        connect(playback);
        retryMillis = Math.min(2 * retryMillis, LONGEST_RETRY_MILLIS);
      } while (rest(retryMillis));
    } catch (CancellationException _) {
      // It was told to stop.
    } catch (UnusableDataException unusable) {
      giveUp(unusable, null);
    } catch (RuntimeException | Error bug) {
      giveUp(bug, bug);
    }
  }

  private void connect(Playback playback) throws UnusableDataException {
    try (var opened = new PrimaryConnection()) {
      connection = opened;
      if (!isWanted()) {
        return;
      }
      state = Link.CONNECTING;
      opened.open(primary, options);
      Start start = opened.resume(bookmark.place);
      Thread heartbeat = Thread.ofVirtual().start(() -> beat(opened));
      try {
        catchUp(start, playback);
        follow(playback);
      } finally {
        heartbeat.interrupt();
      }
    } catch (IOException failure) {
      String reason = UnusableDataException.printable(Failures.describe(failure));
      if (isWanted() && !reason.equals(problem)) {
        LOG.log(WARNING, "No link to " + name() + ": " + reason + ". Trying again.");
      }
      problem = reason;
    } finally {
      state = Link.CONNECT;
    }
  }

  private void catchUp(Start start, Playback playback) throws IOException, UnusableDataException {
    LOG.log(INFO, (start.isFull() ? "Full" : "Partial") + " sync with " + name());
    if (start.isFull()) {
      state = Link.SYNC;
      new FullSync(playback, durability)
          .run(connection, options.spoolDirectory(), this::isWanted, () -> !isAbandoned);
    } else {
      playback.select(bookmark.database);
    }
    bookmark = new Bookmark(start.place(), playback.database());
    heardNanos = System.nanoTime();
    problem = null;
    retryMillis = FIRST_RETRY_MILLIS;
    state = Link.CONNECTED;
  }

  private void follow(Playback playback) throws IOException, UnusableDataException {
    Place start = bookmark.place;
    connection.acknowledge(start.offset());
    try (var feed = new CommandFeed(playback, start.offset())) {
      while (awaitDisk() && feed.playFrom(connection.commands())) {
        heardNanos = System.nanoTime();
        bookmark = new Bookmark(new Place(start.history(), feed.offset()), playback.database());
        if (feed.takeRequestForOffset()) {
          connection.acknowledge(feed.offset());
        }
      }
    }
    throw PrimaryConnection.closed();
  }

  /// Returns false if it is told to stop.
  private boolean awaitDisk() {
    Store store = server.store();
    Journal journal = Objects.requireNonNull(store.journal());
    while (store.isBacklogged() || journal.failure() != null) {
      if (!rest(DISK_POLL_MILLIS)) {
        return false;
      }
    }
    return isWanted();
  }

  /// On a thread of its own, so that the primary hears of a replica that is busy loading.
  private void beat(PrimaryConnection beaten) {
    try {
      while (true) {
        Thread.sleep(HEARTBEAT_MILLIS);
        if (state == Link.CONNECTED) {
          beaten.acknowledge(bookmark.place.offset());
        } else {
          beaten.showLife();
        }
      }
    } catch (IOException | InterruptedException _) {
      // The connection is over, which its reader finds too.
    }
  }

  private void giveUp(Throwable reason, @Nullable Throwable trace) {
    problem = UnusableDataException.printable(Failures.describe(reason));
    hasGivenUp = true;
    LOG.log(
        ERROR,
        "Stopped following "
            + name()
            + ": "
            + problem
            + ". REPLICAOF starts again with a full sync.",
        trace);
  }

  private boolean isWanted() {
    return stopping.getCount() > 0;
  }

  /// Returns whether it is still wanted.
  private boolean rest(long millis) {
    try {
      return !stopping.await(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException _) {
      return false;
    }
  }

  private String name() {
    return "the primary " + primary.getHostString() + ":" + primary.getPort();
  }
}
