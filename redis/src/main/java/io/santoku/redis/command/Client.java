package io.santoku.redis.command;

import io.santoku.engine.Watcher;
import io.santoku.network.Connection;
import io.santoku.redis.protocol.Reply;
import org.jspecify.annotations.Nullable;

/// What the Redis protocol remembers about one connection.
///
/// Its event loop owns it. Other threads may read it for `CLIENT LIST`, and see recent values.
public final class Client implements AutoCloseable {
  /// A session that has a client.
  public interface Owner {
    Client client();
  }

  public final Connection connection;
  public final Reply reply;
  public int database;
  public String name = "";
  public String libraryName = "";
  public String libraryVersion = "";

  /// Whether its commands leave no trace in the eviction order.
  public boolean noTouch;

  public @Nullable Command lastCommand;

  private boolean loggedIn;
  private @Nullable CommandQueue queue;
  private @Nullable Watcher watcher;
  private @Nullable SteppedJob job;
  private @Nullable Awaited awaited;

  public Client(Connection connection) {
    this.connection = connection;
    this.reply = new Reply(connection.outbox());
    this.loggedIn = !passwordIsSet();
  }

  /// As in Redis, setting a password locks out only those who connect afterwards.
  public boolean mustLogIn() {
    return !loggedIn && passwordIsSet();
  }

  public void logIn() {
    loggedIn = true;
  }

  /// Null unless the client is between `MULTI` and `EXEC`.
  public @Nullable CommandQueue queue() {
    return queue;
  }

  public void startQueue() {
    queue = new CommandQueue(connection.worker().allocator());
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

  public Watcher startWatching() {
    if (watcher == null) {
      watcher = new Watcher(connection.worker().transaction().store());
    }
    return watcher;
  }

  public void stopWatching() {
    if (watcher != null) {
      watcher.close();
      watcher = null;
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
    if (awaited != null) {
      awaited.event().cancel(false);
      awaited = null;
    }
  }

  /// Makes it as a new connection would be. The library's name and version stay, as in Redis.
  public void reset() {
    discardTransaction();
    database = 0;
    name = "";
    noTouch = false;
    loggedIn = !passwordIsSet();
    reply.setVersion(2);
  }

  @Override
  public void close() {
    discardTransaction();
    endJob();
    endWait();
  }

  void startWait(Awaited started) {
    awaited = started;
    var _ = started.event().whenComplete((_, _) -> connection.wake());
  }

  void startJob(SteppedJob started) {
    job = started;
  }

  private boolean passwordIsSet() {
    return connection.worker().network().users().requiresLogin();
  }
}
