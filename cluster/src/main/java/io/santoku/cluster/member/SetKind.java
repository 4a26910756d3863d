package io.santoku.cluster.member;

import java.io.IOException;

/// What a set is for. Its name says so, which keeps the two kinds' files and nodes apart.
enum SetKind {
  REPLICA_SET("set-", "a replica set, and so needs cluster-enabled no"),

  /// A cluster's placement group, of which every node is a member.
  HOME("cluster-", "a cluster, and so needs cluster-enabled yes");

  final String prefix;
  private final String description;

  SetKind(String prefix, String description) {
    this.prefix = prefix;
    this.description = description;
  }

  /// Throws unless the set is of this kind.
  void require(String set, String subject) throws IOException {
    SetKind found = set.startsWith(HOME.prefix) ? HOME : REPLICA_SET;
    if (found != this) {
      throw new IOException(subject + " " + found.description);
    }
  }
}
