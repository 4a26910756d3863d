package io.santoku.redis.command;

import io.santoku.engine.Watcher;
import io.santoku.engine.lock.LockSet;
import io.santoku.engine.shard.Slots;
import io.santoku.network.Connection;
import io.santoku.network.Network;
import io.santoku.network.Session;
import io.santoku.network.user.User;
import io.santoku.network.user.Users;
import io.santoku.redis.blocking.BlockedClient;
import io.santoku.redis.blocking.Visitor;
import io.santoku.redis.blocking.WaitingRoom;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.pubsub.Subscriber;
import io.santoku.redis.tracking.Tracker;
import io.santoku.redis.tracking.TrackingMode;
import io.santoku.sql.runtime.SqlSession;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// What the Redis protocol remembers about one connection.
///
/// Its event loop owns it, or the thread that has it on loan. Other threads may read it for `CLIENT
/// LIST`, and see recent values.
public final class Client implements AutoCloseable, WaitingRoom.Author, Tracker.Audience {
  /// A session that has a client, or the guest that another door's session has.
  public interface Owner {
    Client client();
  }

  public final Connection connection;
  public final Reply reply;
  public Origin origin = Origin.DIRECT;
  public int database;
  public String name = "";
  public String libraryName = "";
  public String libraryVersion = "";

  /// Whether its commands leave no trace in the eviction order.
  public boolean noTouch;

  /// Only shown: no client is ever evicted.
  public boolean noEvict;

  /// Whether the router has sent a command of its that may block, and has no reply yet.
  public volatile boolean isBlockedOnShard;

  public ReplyMode replyMode = ReplyMode.ON;
  public @Nullable Command lastCommand;
  public long commandCount;

  /// Null until it speaks as a replica.
  public volatile @Nullable ReplicaTerms replicaTerms;

  /// The time that its unfinished command has run for so far, without the waits.
  long spentNanos;

  private ServerState server;
  private final Visitor visitor;

  /// In a cluster, that of the keys that it watches.
  private int watchedSlot = Slots.NONE;

  private volatile User user;
  private boolean loggedIn;
  private @Nullable CommandQueue queue;
  private @Nullable Watcher watcher;
  private @Nullable SteppedJob job;
  private volatile @Nullable Awaited awaited;

  /// Null while it has no subscription.
  private volatile @Nullable Subscriber subscriber;

  /// Null until it first turns tracking on.
  private @Nullable Tracker tracker;

  private boolean monitoring;

  /// Whether what it [awaits][#awaited] is the work of other stores.
  private boolean waitsForOthers;

  /// Null until it first uses SQL.
  private @Nullable SqlSession sqlSession;

  public Client(ServerState server, Connection connection) {
    this.server = server;
    this.connection = connection;
    this.reply = new Reply(connection.outbox());
    this.visitor = new Visitor(server.waitingRoom(), connection);
    this.user = users().defaultUser();
    this.loggedIn = !users().requiresLogin();
  }

  /// The client of a connection to any door, or null if it was refused.
  public static @Nullable Client of(Connection connection) {
    Session session = connection.session();
    Object holder = session == null || session instanceof Owner ? session : session.guest();
    return holder instanceof Owner owner ? owner.client() : null;
  }

  /// Only one that speaks RESP, and so can be sent pushes.
  public static @Nullable Client withId(Network network, long id) {
    Connection connection = network.connection(id);
    return connection != null && connection.session() instanceof Owner owner
        ? owner.client()
        : null;
  }

  @Override
  public Connection connection() {
    return connection;
  }

  @Override
  public Reply reply() {
    return reply;
  }

  @Override
  public Visitor visitor() {
    return visitor;
  }

  /// That of the store that its requests run on.
  public ServerState server() {
    return server;
  }

  /// Between two commands: has the next run on another of the node's shards.
  @SuppressWarnings("ReferenceEquality")
  public void moveTo(ServerState shard) {
    if (shard != server) {
      server = shard;
      visitor.moveTo(shard.waitingRoom());
      connection.moveTo(shard.store());
    }
  }

  /// In a cluster, the slot of all that a command involves, given that of its own keys.
  public int slotFor(Command command, int ownSlot) {
    if (queue != null && command.locking() == Locking.QUEUED) {
      int ofKeys = Slots.common(queue.slot(), watchedSlot);
      return ofKeys == Slots.NONE ? queue.statementSlot() : ofKeys;
    } else if (origin == Origin.ROUTED && queue == null && command.has(Flag.PUBSUB)) {
      return Slots.NONE; // Even a shard channel's messages reach every node.
    }
    return watcher != null && command.isImmediate() && ownSlot != Slots.NONE
        ? Slots.common(ownSlot, watchedSlot)
        : ownSlot;
  }

  /// Whether its command has begun, and is not merely blocked on keys.
  public boolean hasCommandUnderWay() {
    return job != null || (awaited != null && visitor.blocked() == null);
  }

  /// Whether its command is under way, and may yet read or write its store.
  public boolean isAtWork() {
    return hasCommandUnderWay() && !waitsForOthers;
  }

  /// Whether it is to be told that this is a node of a cluster.
  public boolean seesCluster() {
    return server.isInCluster() && origin == Origin.DIRECT;
  }

  /// As `INFO` and `HELLO` give it.
  public String mode() {
    return seesCluster() ? "cluster" : "standalone";
  }

  /// Null unless it has tracking on.
  public @Nullable Tracker tracker() {
    return tracker == null || tracker.mode() == null ? null : tracker;
  }

  public void startTracking(TrackingMode mode, List<String> prefixes) {
    if (tracker == null) {
      tracker = new Tracker(server.tracking(), this);
    }
    tracker.start(mode, prefixes);
  }

  public void stopTracking() {
    if (tracker != null) {
      tracker.stop();
    }
  }

  /// Throws the next reply away, if the client has asked for that.
  public void beginAnswer() {
    if (replyMode != ReplyMode.ON) {
      reply.buffer().setMuted(true);
    }
  }

  /// Forgets what lasts only until a request is answered.
  public void answered() {
    if (replyMode != ReplyMode.ON) {
      reply.buffer().setMuted(false);
      replyMode = replyMode.next();
    }
    visitor.leave();
    if (tracker != null && queue == null) {
      tracker.commandEnded(lastCommand != null && lastCommand.name().startsWith("client|"));
    }
  }

  /// As in Redis, setting a password locks out only those who connect afterwards.
  public boolean mustLogIn() {
    return !loggedIn && users().requiresLogin();
  }

  /// The default user, until it logs in as another.
  public User user() {
    return user;
  }

  public void logIn(User as) {
    user = as;
    loggedIn = true;
  }

  public SqlSession sqlSession() {
    if (sqlSession == null) {
      sqlSession = new SqlSession();
    }
    return sqlSession;
  }

  /// Null unless the client is between `MULTI` and `EXEC`.
  public @Nullable CommandQueue queue() {
    return queue;
  }

  public void startQueue() {
    queue = new CommandQueue(connection.worker().workspace().allocator());
  }

  /// Leaves `MULTI`. The caller closes the queue.
  public @Nullable CommandQueue takeQueue() {
    CommandQueue taken = queue;
    queue = null;
    return taken;
  }

  /// Null unless the client watches keys.
  public @Nullable Watcher watcher() {
    return watcher;
  }

  /// The slot counts only in a cluster, where all the keys must have the same.
  public Watcher startWatching(int slot) {
    if (watcher == null) {
      watchedSlot = slot;
      watcher = new Watcher(server.store());
    }
    return watcher;
  }

  public void stopWatching() {
    if (watcher != null) {
      watcher.close();
      watcher = null;
      watchedSlot = Slots.NONE;
    }
  }

  /// Adds the locks that `EXEC` needs.
  public void addTransactionLocks(LockSet locks) {
    if (queue != null) {
      locks.addAll(queue.locks());
    }
    if (watcher != null) {
      locks.addAll(watcher.partitions());
    }
  }

  public void discardTransaction() {
    try (var _ = takeQueue()) {
      stopWatching();
    }
  }

  /// The unfinished command that the client is waiting for, if any.
  public @Nullable SteppedJob job() {
    return job;
  }

  public void endJob() {
    if (job != null) {
      job.close();
      job = null;
    }
  }

  /// The event that the client's command is waiting for, if any.
  public @Nullable Awaited awaited() {
    return awaited;
  }

  public void endWait() {
    Awaited ended = awaited;
    if (ended != null) {
      ended.event().cancel(false);
      awaited = null;
      waitsForOthers = false;
    }
  }

  /// Whether a blocking command or a pause keeps it waiting. Any thread may ask.
  public boolean isBlocked() {
    BlockedClient blocked = visitor.blocked();
    if (blocked != null) {
      return !blocked.hasGivenUp();
    }
    Awaited current = awaited;
    return (current != null && current.blocks() && !current.event().isDone())
        || isBlockedOnShard
        || server.pause().detains(connection);
  }

  /// Null unless the client has subscriptions.
  public @Nullable Subscriber subscriber() {
    return subscriber;
  }

  public void changeSubscriptions(Consumer<Subscriber> change) {
    if (subscriber == null) {
      subscriber = new Subscriber(server.broker(), connection, reply, origin != Origin.ROUTED);
    }
    Subscriber changed = subscriber;
    connection.setSubscribed(true);
    try {
      change.accept(changed);
    } finally {
      subscriber = changed.isEmpty() ? null : changed;
      connection.setSubscribed(subscriber != null || monitoring);
    }
  }

  /// Whether it could not tell a reply from a message, and so may send only a few commands.
  @Override
  public boolean isInSubscriberMode() {
    return subscriber != null && reply.version() == 2;
  }

  /// Whether it is being sent the data, through `SYNC` or `PSYNC`. Any thread may ask.
  public boolean isReplica() {
    ReplicaTerms terms = replicaTerms;
    return terms != null && terms.isFed;
  }

  public boolean isMonitoring() {
    return monitoring;
  }

  public void startMonitoring() {
    monitoring = true;
    connection.setSubscribed(true);
    server.monitors().add(connection);
  }

  /// It applies at once, to what is left of the running command's reply.
  public void setReplyMode(ReplyMode mode) {
    replyMode = mode;
    if (mode != ReplyMode.SKIP_NEXT) {
      reply.buffer().setMuted(mode != ReplyMode.ON);
    }
  }

  /// Makes it as a new connection would be. The library's name and version stay, as in Redis.
  public void reset() {
    discardTransaction();
    database = 0;
    name = "";
    noTouch = false;
    noEvict = false;
    connection.setAcceptsStaleReads(false);
    sqlSession = null;
    stopTracking();
    stopListening();
    if (replyMode != ReplyMode.SKIP) {
      setReplyMode(ReplyMode.ON);
    }
    user = users().defaultUser();
    loggedIn = !users().requiresLogin();
    reply.setVersion(2);
  }

  /// Others see it gone before it has its last reply.
  public void quit() {
    stopTracking();
    stopListening();
    connection.closeAfterReplies();
  }

  @Override
  public void close() {
    discardTransaction();
    endJob();
    endWait();
    visitor.leave();
    if (tracker != null) {
      tracker.close();
    }
    stopListening();
    server.pause().forget(connection);
  }

  void startWait(Awaited started, boolean isForOthers) {
    waitsForOthers = isForOthers;
    awaited = started;
    var _ = started.event().whenComplete((_, _) -> connection.wake());
    if (started.timeoutMillis() > 0 && !started.event().isDone()) {
      Future<?> timer = connection.schedule(() -> started.unblock(false), started.timeoutMillis());
      var _ = started.event().whenComplete((_, _) -> timer.cancel(false));
    }
  }

  void startJob(SteppedJob started) {
    job = started;
  }

  private void stopListening() {
    if (monitoring) {
      monitoring = false;
      server.monitors().remove(connection);
    }
    if (subscriber != null) {
      changeSubscriptions(Subscriber::clear);
    }
    connection.setSubscribed(false);
  }

  private Users users() {
    return server.network().users();
  }
}
