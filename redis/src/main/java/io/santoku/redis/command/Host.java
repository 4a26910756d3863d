package io.santoku.redis.command;

import io.santoku.engine.durability.ShutdownMode;
import io.santoku.network.routing.Routing;
import io.santoku.sql.run.Authority;
import io.santoku.sql.run.SqlService;
import org.jspecify.annotations.Nullable;

/// What commands need from the program that runs the door. Any thread may call it.
public interface Host {
  String version();

  /// The TCP port of the Redis door, or else its TLS port, or zero.
  int port();

  Configuration configuration();

  /// The longest argument that a client may send.
  int maxBulkBytes();

  /// It throws an error reply while the server's application, whose triggers bind every write, is
  /// starting.
  SqlService sql();

  Authority authority();

  /// Null for a single server.
  default @Nullable ReplicaSetControl replicaSet() {
    return null;
  }

  /// Null outside a cluster.
  default @Nullable Routing routing() {
    return null;
  }

  ReplicaOf replicaOf();

  /// Begins to stop the server, and returns at once.
  void shutDown(ShutdownMode mode);
}
