package io.santoku.redis.inbound;

import static java.lang.System.Logger.Level.INFO;

import io.santoku.engine.Role;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.durability.Durability;
import io.santoku.redis.command.Replication;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.inbound.PrimaryLink.Bookmark;
import io.santoku.redis.protocol.ErrorReply;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/// Whom a single server is a replica of, if anyone. Changes are made one after another on a thread
/// of their own, since they wait for the last link to end. Thread-safe.
public final class Following implements Replication, AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Following.class.getName());

  private final ServerState server;
  private final Durability durability;
  private final LinkOptions options;
  private final ExecutorService changes =
      Executors.newSingleThreadExecutor(task -> new Thread(task, "santoku-replicaof"));

  /// The change that has been asked for and not begun. A later one takes its place.
  private @Nullable CompletableFuture<Void> nextChange;

  private @Nullable InetSocketAddress wanted;
  private volatile @Nullable PrimaryLink link;

  public Following(ServerState server, Durability durability, LinkOptions options) {
    this.server = server;
    this.durability = durability;
    this.options = options;
    server.replication().add(this);
  }

  /// Completes when the store has its new role.
  ///
  /// @param primary unresolved, or null to follow no one
  public synchronized CompletableFuture<Void> follow(@Nullable InetSocketAddress primary) {
    if (changes.isShutdown()) {
      throw new ErrorReply("ERR The server is shutting down");
    }
    wanted = primary;
    if (nextChange == null) {
      nextChange = CompletableFuture.runAsync(this::change, changes);
    }
    return nextChange.copy();
  }

  /// Whether it follows this primary, or goes on trying to.
  public synchronized boolean isFollowing(InetSocketAddress primary) {
    PrimaryLink current = link;
    return primary.equals(wanted) && current != null && current.isFollowing(primary);
  }

  @Override
  public @Nullable Primary primary() {
    PrimaryLink current = link;
    return current == null ? null : current.status();
  }

  @Override
  public void describe(BiConsumer<String, Object> field) {
    PrimaryLink current = link;
    if (current != null) {
      current.describe(field);
    }
  }

  /// Close it before the network.
  @Override
  public void close() {
    synchronized (this) {
      changes.shutdown();
    }
    abandonLoad();
    changes.close();
    abandonLoad();
    stopLink();
  }

  private void change() {
    InetSocketAddress primary;
    synchronized (this) {
      primary = wanted;
      nextChange = null;
    }
    Store store = server.store();
    Bookmark bookmark = stopLink();
    if (store.isLoading()) {
      throw new IllegalStateException("the data is half loaded; restart the server");
    } else if (primary == null) {
      store.setRole(Role.PRIMARY);
      link = null;
      LOG.log(INFO, "No longer a replica: writes are accepted");
      return;
    }
    var next = new PrimaryLink(primary, bookmark, server, durability, options);
    link = next;
    store.setRole(Role.REPLICA);
    awaitAdmittedWrites();
    next.start();
  }

  private void awaitAdmittedWrites() {
    server.network().catchUp();
    try (Transaction transaction = server.store().newTransaction()) {
      transaction.beginExclusive();
      transaction.commit();
    }
  }

  private void abandonLoad() {
    PrimaryLink current = link;
    if (current != null) {
      current.abandon();
    }
  }

  private Bookmark stopLink() {
    PrimaryLink current = link;
    return current == null ? Bookmark.NONE : current.stop();
  }
}
