package io.santoku.sql.run;

import io.santoku.engine.space.Schema;
import io.santoku.engine.space.SpaceAccess;
import io.santoku.engine.space.Spaces;
import io.santoku.sql.runtime.SqlSession;
import org.jspecify.annotations.Nullable;

/// The client whose statement it is. Any thread may call it.
public interface Requester {
  SqlSession session();

  /// For the other nodes of a cluster.
  Identity identity();

  /// What it may do under a schema, or null if that has yet to be [read][#access].
  @Nullable SpaceAccess knownAccess(Schema schema);

  /// For a dynamic transaction.
  SpaceAccess access(Spaces spaces);

  /// Whether a pause holds such a statement back.
  boolean isPaused(boolean writes);

  /// Whether its connection has closed.
  boolean hasLeft();

  /// Whether it will send no more, as when it has left, although it may still be reading.
  boolean hasStoppedSending();

  /// Null if the server has no application.
  @Nullable ApplicationLane application();
}
