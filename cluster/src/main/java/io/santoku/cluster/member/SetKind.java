package io.santoku.cluster.member;

import java.io.IOException;

/// What a set is for. Its name says so, which keeps the two kinds' files and nodes apart.
enum SetKind {
  REPLICA_SET("set-", "replica set", "no"),

  /// A cluster's placement group, of which every node is a member.
  HOME("cluster-", "cluster", "yes");

  final String prefix;
  final String noun;
  private final String clusterEnabled;

  SetKind(String prefix, String noun, String clusterEnabled) {
    this.prefix = prefix;
    this.noun = noun;
    this.clusterEnabled = clusterEnabled;
  }

  /// Throws unless the set is of this kind.
  void require(String set, String subject) throws IOException {
    SetKind found = set.startsWith(HOME.prefix) ? HOME : REPLICA_SET;
    if (found != this) {
      throw new IOException(
          subject + " a " + found.noun + ", and so needs cluster-enabled " + found.clusterEnabled);
    }
  }
}
