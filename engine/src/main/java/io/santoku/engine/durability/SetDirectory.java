package io.santoku.engine.durability;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/// The part of a server's directory that a member of a replica set keeps its files in.
public final class SetDirectory {
  public static final String NAME = "raft";

  /// It exists, in that part, from the moment that the server is a member.
  public static final String MEMBER_FILE = "member";

  /// The directory, in that part, in which a node of a cluster has its shards.
  public static final String SHARDS = "shards";

  private SetDirectory() {}

  public static boolean isIn(Path home) {
    return Files.exists(home.resolve(NAME).resolve(MEMBER_FILE));
  }

  /// Where a member of a replica set has its latest snapshot, laid out as by a single server.
  public static Path baseIn(Path home) {
    return home.resolve(NAME).resolve("base");
  }

  /// For whoever would take a member's directory for a single server's, and so for empty.
  public static void refuseIfIn(Path home) throws IOException {
    if (isIn(home) && Files.exists(home.resolve(NAME).resolve(SHARDS))) {
      throw new IOException(
          home + " belongs to a node of a cluster, which needs raft-port and cluster-enabled yes");
    } else if (isIn(home)) {
      throw new IOException(
          (home + " belongs to a member of a replica set, which needs raft-port. For a copy of its")
              + " data that a single server and the tools can use, send it SAVE and take "
              + baseIn(home));
    }
  }
}
