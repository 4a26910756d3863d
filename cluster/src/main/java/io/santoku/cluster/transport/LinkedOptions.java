package io.santoku.cluster.transport;

import io.santoku.cluster.threads.GroupOptions;

/// Carries a transport's links through JRaft to a [RaftClient], past a factory that the whole JVM
/// shares.
final class LinkedOptions extends GroupOptions {
  final Links links;

  LinkedOptions(Links links) {
    this.links = links;
  }
}
