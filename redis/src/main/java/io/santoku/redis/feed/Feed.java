package io.santoku.redis.feed;

import io.santoku.engine.Store;
import io.santoku.engine.durability.Failures;
import io.santoku.engine.effect.Journal;
import io.santoku.network.Parcel;
import io.santoku.network.user.Profile;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.ReplicaTerms;
import io.santoku.redis.command.Replication;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.rdb.RdbExport;
import io.santoku.redis.rdb.RdbTarget;
import io.santoku.redis.rdb.ScratchFiles;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// Sends one replica a snapshot, unless it resumes, and then the [Backlog].
///
/// It has a thread of its own, which waits for the disk, the journal and the socket in turn, and so
/// keeps nobody else waiting for them. Nothing is sent until the journal calls it safe.
final class Feed implements Runnable, RdbExport.Watcher {
  private static final System.Logger LOG = System.getLogger(Feed.class.getName());
  private static final long POLL_MILLIS = 100;

  /// Long enough for a socket to drain or for writes to gather, and too short to be noticed.
  private static final long PAUSE_NANOS = 200_000;

  private static final long MAX_PAUSE_NANOS = 10_000_000;

  /// The link has ended, with no fault here.
  private static final class Ended extends RuntimeException {
    private static final long serialVersionUID = 1;

    Ended(String reason) {
      super(reason, null, false, false);
    }
  }

  final Client client;
  final ReplicaTerms terms;

  private final Feeds feeds;
  private final Store store;
  private final Wire wire;
  private final Profile rights;

  /// Whether it asked with `PSYNC`, and so is told offsets and acknowledges them.
  private final boolean knowsOffsets;

  private volatile Backlog.@Nullable Cursor cursor;
  private volatile @Nullable String droppedBecause;
  private volatile boolean isOnline;
  private volatile long acknowledged = -1;
  private volatile long synced = -1;
  private volatile long heardNanos = System.nanoTime();
  private String id = "";

  /// Under the lock. Until it is false, newlines tell the replica that the link is alive.
  private boolean isPreparing;

  // For the thread that ticks.
  private long receivedBytes;
  private long withinLimitNanos = System.nanoTime();

  /// @param resumed null unless it goes on from there without a snapshot
  Feed(Feeds feeds, Client client, boolean knowsOffsets, Backlog.@Nullable Cursor resumed) {
    this.feeds = feeds;
    this.store = feeds.store;
    this.client = client;
    this.terms = Objects.requireNonNull(client.replicaTerms);
    this.wire = new Wire(client.connection, feeds.network);
    this.rights = client.user().profile();
    this.knowsOffsets = knowsOffsets;
    this.cursor = resumed;
    this.isPreparing = resumed == null;
    this.isOnline = resumed != null;
  }

  @Override
  public void run() {
    try {
      if (cursor == null) {
        sendSnapshot();
      }
      if (!terms.wantsOnlySnapshot) {
        sendWrites(Objects.requireNonNull(cursor));
      }
    } catch (Ended ended) {
      end(Level.INFO, String.valueOf(ended.getMessage()));
    } catch (IOException | InterruptedException | RuntimeException failure) {
      end(Level.WARNING, Failures.describe(failure));
    } finally {
      Backlog.Cursor open = cursor;
      if (open != null) {
        open.close();
      }
      feeds.remove(this);
    }
  }

  @Override
  public void atMoment() {
    if (store.isLoading()) {
      throw new Ended(Feeds.REPLACED);
    } else if (!terms.wantsOnlySnapshot) {
      Backlog backlog = feeds.openBacklog();
      id = backlog.id;
      cursor = backlog.openAtEnd();
    }
  }

  @Override
  public void check() {
    Backlog.Cursor open = cursor;
    String reason = droppedBecause != null || open == null ? droppedBecause : open.failure();
    if (reason != null || client.connection.isFinished()) {
      throw new Ended(reason == null ? "the connection has closed" : reason);
    }
  }

  /// Any thread may call it.
  void drop(String reason) {
    droppedBecause = reason;
  }

  void acknowledge(long offset, long syncedOffset) {
    acknowledged = Math.max(acknowledged, offset);
    synced = Math.max(synced, syncedOffset);
  }

  boolean holds(long offset, boolean isSynced) {
    return isOnline && isListed() && (isSynced ? synced : acknowledged) >= offset;
  }

  boolean isSendingUpTo(long offset) {
    Backlog.Cursor open = cursor;
    return isOnline
        && isListed()
        && open != null
        && (open.offset() < offset || client.connection.unsentBytes() > 0);
  }

  boolean isListed() {
    return !client.connection.isFinished();
  }

  Replication.Follower describe() {
    String remote = client.connection.endpoints().remote();
    String host =
        remote.substring(0, Math.max(remote.lastIndexOf(':'), 0)).replaceAll("[\\[\\]]", "");
    return new Replication.Follower(
        terms.host.isEmpty() ? host : terms.host,
        terms.port,
        isOnline,
        Math.max(acknowledged, 0),
        Duration.ofNanos(System.nanoTime() - heardNanos).toSeconds());
  }

  /// Called about once a second.
  @SuppressWarnings("ReferenceEquality")
  void tick(FeedPolicy policy, long nowNanos) {
    synchronized (this) {
      if (isPreparing) {
        wire.send("\n", false);
      }
    }
    if (!isOnline || !knowsOffsets || receivedBytes != client.connection.receivedBytes()) {
      receivedBytes = client.connection.receivedBytes();
      heardNanos = nowNanos;
    }
    Backlog.Cursor open = cursor;
    long softBytes = policy.limit().softBytes();
    if (open == null || softBytes == 0 || open.lagBytes() <= softBytes) {
      withinLimitNanos = nowNanos;
    }
    if (nowNanos - heardNanos > policy.timeout().toNanos()) {
      drop("it has been silent for longer than repl-timeout");
    } else if (nowNanos - withinLimitNanos > policy.limit().softTime().toNanos()) {
      drop("it stayed behind by more than client-output-buffer-limit allows");
    } else if (client.user().profile() != rights && !client.user().isUnrestricted()) {
      drop("its user's rights have changed, and are checked when it comes back");
    }
  }

  private void sendSnapshot() throws IOException, InterruptedException {
    Path directory = feeds.policy().scratchDirectory();
    if (!Files.isWritable(directory)) {
      directory = Path.of(System.getProperty("java.io.tmpdir"));
    }
    RdbTarget target =
        RdbTarget.oldest(terms.readsValkeyForms).holding(terms.wantsKeys, terms.wantsLibraries);
    try (FileChannel file = ScratchFiles.open(directory)) {
      RdbExport.Result snapshot = RdbExport.write(store, target, file, directory, this);
      awaitSafe(snapshot.position());
      log(Level.INFO, "gets a snapshot of " + snapshot.keys() + " keys");
      snapshot.omissions().forEach(omission -> log(Level.WARNING, "cannot be sent " + omission));
      endPreparing(announcement() + "$" + snapshot.bytes() + "\r\n", false);
      for (long at = 0; at < snapshot.bytes(); ) {
        try (Parcel parcel = nextParcel(snapshot.bytes() - at)) {
          ScratchFiles.read(file, at, parcel.address(), parcel.length());
          at += parcel.length();
          wire.send(parcel, terms.wantsOnlySnapshot && at == snapshot.bytes());
        }
      }
    }
    isOnline = true;
  }

  private String announcement() {
    Backlog.Cursor open = cursor;
    if (!knowsOffsets) {
      return "";
    }
    // A snapshot alone is of no history, so it gets an id from which nobody can resume.
    return "+FULLRESYNC "
        + (open == null ? ServerState.randomId() + " 0" : id + " " + open.offset())
        + "\r\n";
  }

  private void sendWrites(Backlog.Cursor from) throws InterruptedException {
    while (true) {
      check();
      Backlog.Reach reach = from.await(POLL_MILLIS);
      long bytes = reach.offset() - from.offset();
      awaitSafe(reach.position());
      for (long left = bytes; left > 0; ) {
        try (Parcel parcel = nextParcel(left)) {
          if (from.read(parcel.address(), parcel.length())) {
            wire.send(parcel, false);
            left -= parcel.length();
          }
        }
      }
      if (bytes < Backlog.BLOCK_BYTES) {
        LockSupport.parkNanos(PAUSE_NANOS);
      }
    }
  }

  private Parcel nextParcel(long bytesLeft) {
    for (long pause = PAUSE_NANOS; ; pause = Math.min(2 * pause, MAX_PAUSE_NANOS)) {
      check();
      int room = wire.room();
      if (room > 0) {
        return wire.newParcel((int) Math.min(room, bytesLeft));
      }
      LockSupport.parkNanos(pause);
    }
  }

  private void awaitSafe(long position) throws InterruptedException {
    Journal journal = store.journal();
    if (journal == null || position == 0) {
      return;
    }
    if (journal.safePosition() < position) {
      var safe = new CountDownLatch(1);
      journal.whenSafe(position, safe::countDown);
      while (!safe.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        check();
      }
    }
    if (journal.isInDoubt(position)) {
      feeds.endHistory(Feeds.DEPOSED);
      throw new Ended(Feeds.DEPOSED);
    }
  }

  /// Sends the text, and returns true, unless it has stopped preparing already.
  private synchronized boolean endPreparing(String text, boolean isLast) {
    boolean wasPreparing = isPreparing;
    isPreparing = false;
    if (wasPreparing) {
      wire.send(text, isLast);
    }
    return wasPreparing;
  }

  private void end(Level level, String reason) {
    log(level, "is dropped: " + reason);
    boolean isTold = false;
    try {
      isTold = endPreparing("-ERR No snapshot: " + reason.replaceAll("[^ -~]", "?") + "\r\n", true);
    } finally {
      if (!isTold) {
        client.connection.kill();
      }
    }
  }

  private void log(Level level, String event) {
    LOG.log(level, "The replica at " + client.connection.endpoints().remote() + " " + event);
  }
}
