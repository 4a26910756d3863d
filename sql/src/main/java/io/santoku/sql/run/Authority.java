package io.santoku.sql.run;

import io.santoku.engine.space.Schema;
import io.santoku.engine.space.SpaceAccess;
import io.santoku.engine.space.Spaces;
import org.jspecify.annotations.Nullable;

/// Gives a user of the ACL its rights on spaces, once the catalog is loaded. Thread-safe.
public interface Authority {
  /// Null if they have yet to be [read][#access].
  @Nullable SpaceAccess knownAccess(Clearance user, Schema schema);

  /// For a dynamic transaction.
  SpaceAccess access(Clearance user, Spaces spaces);

  /// Null if the server has no application.
  @Nullable ApplicationLane application(Clearance user, long sessionId, String peer);
}
