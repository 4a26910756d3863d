package io.santoku.server;

import io.santoku.engine.Store;
import io.santoku.engine.memory.Allocator;
import io.santoku.network.user.Users;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.server.config.Settings;
import org.jspecify.annotations.Nullable;

/// A server's [SpaceService], made when it is first needed, and never once the server is stopping.
/// Thread-safe.
final class LazySpaces {
  private final Settings settings;
  private final Store store;
  private final Allocator allocator;
  private final Users users;
  private boolean isStopping;
  private volatile @Nullable SpaceService service;

  LazySpaces(Settings settings, Store store, Allocator allocator, Users users) {
    this.settings = settings;
    this.store = store;
    this.allocator = allocator;
    this.users = users;
  }

  SpaceService get() {
    SpaceService made = service;
    return made != null ? made : make();
  }

  synchronized boolean isStopping() {
    return isStopping;
  }

  /// Returns the service, if it was ever made, for the caller to close.
  synchronized @Nullable SpaceService stopSql() {
    isStopping = true;
    if (service != null) {
      service.sql().stop();
    }
    return service;
  }

  private synchronized SpaceService make() {
    if (isStopping) {
      throw new ErrorReply("ERR The server is shutting down");
    } else if (service == null) {
      service = new SpaceService(settings, store, allocator, users);
    }
    return service;
  }
}
