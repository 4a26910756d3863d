package io.santoku.redis.feed;

import io.santoku.engine.KeyChanges;
import io.santoku.engine.Mirror;
import io.santoku.engine.Role;
import io.santoku.engine.Store;
import io.santoku.engine.Threads;
import io.santoku.engine.Transaction;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.memory.Slice;
import io.santoku.network.Network;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.ReplicaTerms;
import io.santoku.redis.command.Replication;
import io.santoku.redis.command.ReplyMode;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.protocol.ErrorReply;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/// The replicas that follow a store through `SYNC` or `PSYNC`, and the [Backlog] that they share.
/// Thread-safe.
///
/// Until the first one comes, it has no thread and hears of no write.
public final class Feeds implements Replication, Mirror, AutoCloseable {
  static final String REPLACED = "the data is being replaced";
  static final String DEPOSED = "this server has ceased to be the primary";

  private static final System.Logger LOG = System.getLogger(Feeds.class.getName());
  private static final int MAX_FEEDS = 64;

  /// How long a shutdown waits for the last writes to be sent.
  private static final Duration MAX_FAREWELL = Duration.ofSeconds(2);

  /// A client that waits for replicas to reach an offset.
  private record Wait(long offset, boolean isSynced, IntConsumer count) {}

  final Store store;
  final Network network;

  private final Map<Feed, Thread> feeds = new ConcurrentHashMap<>();
  private final Set<Wait> waits = ConcurrentHashMap.newKeySet();
  private volatile @Nullable FeedPolicy policy;

  /// Null while no write is kept. It is opened only under every lock of the store.
  private volatile @Nullable Backlog backlog;

  /// Made with the first feed, for [ListCommands].
  private volatile String marker = "";

  // These are under the lock.
  private @Nullable ScheduledExecutorService ticker;
  private @Nullable String id;
  private boolean isClosed;
  private long pingedNanos;
  private long neededNanos;
  private long fullSyncs;
  private long resumptions;
  private long refusedResumptions;

  public Feeds(Store store, Network network) {
    this.store = store;
    this.network = network;
  }

  /// Call it before any client is served.
  public void setPolicy(FeedPolicy policy) {
    this.policy = policy;
  }

  @Override
  public List<Follower> followers() {
    return feeds.keySet().stream()
        .filter(Feed::isListed)
        .sorted(Comparator.comparingLong(feed -> feed.client.connection.id()))
        .map(Feed::describe)
        .toList();
  }

  @Override
  public long offset() {
    Backlog current = backlog;
    return current == null ? 0 : current.end();
  }

  @Override
  public synchronized void describe(BiConsumer<String, Object> field) {
    Backlog current = backlog;
    if (store.role() == Role.PRIMARY) {
      field.accept("master_replid", id());
    }
    field.accept("repl_backlog_active", current == null ? 0 : 1);
    field.accept("repl_backlog_size", policy().backlogBytes());
    field.accept("repl_backlog_first_byte_offset", current == null ? 0 : current.start() + 1);
    field.accept("repl_backlog_histlen", current == null ? 0 : current.end() - current.start());
  }

  @Override
  public synchronized void describeCounts(BiConsumer<String, Object> field) {
    field.accept("sync_full", fullSyncs);
    field.accept("sync_partial_ok", resumptions);
    field.accept("sync_partial_err", refusedResumptions);
  }

  @Override
  public void published(Transaction transaction, Slice channel, Slice message, boolean isToShard) {
    Backlog current = backlog;
    if (current != null) {
      try {
        translatorOf(transaction).publish(channel, message, isToShard, current);
      } catch (MemoryExhaustedException full) {
        translatorOf(transaction).clear();
        endHistory("there is no memory for a message");
      }
    }
  }

  /// It waits for every client's writes so far, since with the log off they have no positions.
  @Override
  public void countHolders(
      long position, boolean isSynced, IntConsumer count, CompletableFuture<?> done) {
    Backlog current = backlog;
    var wait = new Wait(current == null ? 0 : current.endOfWrites(), isSynced, count);
    waits.add(wait);
    tell(wait);
    var _ = done.whenComplete((_, _) -> waits.remove(wait));
    if (current != null && !done.isDone() && !feeds.isEmpty()) {
      current.requestAcknowledgements();
    }
  }

  @Override
  public void reloaded(Transaction transaction) {
    endHistory(REPLACED);
  }

  @Override
  public void roleChanged() {
    if (store.role() != Role.PRIMARY) {
      endHistory(DEPOSED);
    }
  }

  @Override
  public void close() {
    ScheduledExecutorService ticking;
    synchronized (this) {
      isClosed = true;
      ticking = ticker;
    }
    if (ticking == null) {
      return;
    }
    ticking.close();
    awaitLastWrites();
    feeds.keySet().forEach(feed -> feed.drop("the server is shutting down"));
    List.copyOf(feeds.values()).forEach(Threads::joinUninterruptibly);
    endHistory("the server is shutting down");
  }

  FeedPolicy policy() {
    return Objects.requireNonNull(policy);
  }

  /// Starts to feed a client, on its event loop.
  ///
  /// @param wantedId null for `SYNC`
  /// @param offset how many bytes of that history it has
  synchronized void add(Client client, @Nullable String wantedId, long offset) {
    if (isClosed) {
      throw new ErrorReply("ERR The server is shutting down");
    } else if (feeds.size() >= MAX_FEEDS) {
      throw new ErrorReply("ERR This server feeds " + MAX_FEEDS + " replicas already");
    }
    startOnce();
    ReplicaTerms terms = Objects.requireNonNull(client.replicaTerms);
    Backlog current = backlog;
    Backlog.Cursor resumed =
        current != null && current.id.equals(wantedId) && !terms.wantsOnlySnapshot
            ? current.openAt(offset)
            : null;
    if (resumed == null) {
      fullSyncs++;
      refusedResumptions += wantedId == null || wantedId.equals("?") ? 0 : 1;
    } else {
      resumptions++;
      client.reply.status(terms.followsIds ? "CONTINUE " + wantedId : "CONTINUE");
    }
    terms.isFed = true;
    client.setReplyMode(ReplyMode.OFF);
    var feed = new Feed(this, client, wantedId != null, resumed);
    Thread thread = Thread.ofPlatform().daemon().name("santoku-feed").unstarted(feed);
    feeds.put(feed, thread);
    thread.start();
  }

  void remove(Feed feed) {
    feeds.remove(feed);
  }

  void acknowledge(Client client, long offset, long syncedOffset) {
    feeds.keySet().stream()
        .filter(feed -> feed.client.equals(client))
        .forEach(feed -> feed.acknowledge(offset, syncedOffset));
    waits.forEach(this::tell);
  }

  /// Under every lock of the store, so that it misses no later write.
  synchronized Backlog openBacklog() {
    Backlog current = backlog;
    if (current == null || current.isClosed()) {
      forgetBacklog();
      current = new Backlog(id(), store.allocator(), this::policy);
      backlog = current;
      store.listeners().addInterestInAll(1);
    }
    return current;
  }

  /// Drops every replica, and lets none resume.
  synchronized void endHistory(String reason) {
    Backlog current = backlog;
    if (current != null) {
      current.closeBecause(reason);
    }
    forgetBacklog();
  }

  private void awaitLastWrites() {
    long end = offset();
    long startNanos = System.nanoTime();
    while (feeds.keySet().stream().anyMatch(feed -> feed.isSendingUpTo(end))
        && System.nanoTime() - startNanos < MAX_FAREWELL.toNanos()) {
      LockSupport.parkNanos(Duration.ofMillis(1).toNanos());
    }
  }

  private void forgetBacklog() {
    if (backlog != null) {
      backlog = null;
      id = null;
      store.listeners().addInterestInAll(-1);
      waits.clear();
    }
  }

  private String id() {
    if (id == null) {
      id = ServerState.randomId();
    }
    return id;
  }

  private void startOnce() {
    if (ticker == null) {
      marker = ServerState.randomId();
      store.listeners().add(this::committed);
      store.addMirror(this);
      pingedNanos = System.nanoTime();
      ticker =
          Executors.newSingleThreadScheduledExecutor(
              Thread.ofPlatform().daemon().name("santoku-feeds").factory());
      var _ = ticker.scheduleWithFixedDelay(this::tick, 1, 1, TimeUnit.SECONDS);
    }
    neededNanos = System.nanoTime();
  }

  private void committed(KeyChanges changes) {
    Backlog current = backlog;
    try {
      Translator translator = translatorOf(changes.transaction());
      if (current != null && !store.isLoading()) {
        translator.translate(changes, current);
      } else {
        translator.clear();
        if (current != null) {
          endHistory(REPLACED);
        }
      }
    } catch (RuntimeException | OutOfMemoryError failure) {
      LOG.log(System.Logger.Level.WARNING, "Cannot pass a write on to the replicas", failure);
      endHistory("it has missed a write, and needs a new snapshot");
    }
  }

  private Translator translatorOf(Transaction transaction) {
    return transaction.attachment(
        this, Translator.class, () -> new Translator(transaction, marker));
  }

  private void tell(Wait wait) {
    wait.count.accept(
        (int)
            feeds.keySet().stream().filter(feed -> feed.holds(wait.offset, wait.isSynced)).count());
  }

  private synchronized void tick() {
    FeedPolicy current = policy();
    long nowNanos = System.nanoTime();
    for (Feed feed : feeds.keySet()) {
      neededNanos = nowNanos;
      try {
        feed.tick(current, nowNanos);
      } catch (MemoryExhaustedException full) {
        feed.drop("there is no memory for it");
      }
    }
    Backlog kept = backlog;
    if (kept == null) {
      return;
    }
    kept.trim();
    Duration life = current.backlogLife();
    if (kept.isClosed()
        || (life.isPositive() && Duration.ofNanos(nowNanos - neededNanos).compareTo(life) >= 0)) {
      endHistory("the backlog has been freed");
    } else if (!feeds.isEmpty() && nowNanos - pingedNanos >= current.pingPeriod().toNanos()) {
      pingedNanos = nowNanos;
      kept.ping();
    }
  }
}
