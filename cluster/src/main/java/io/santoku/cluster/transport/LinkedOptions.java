package io.santoku.cluster.transport;

import com.alipay.sofa.jraft.option.NodeOptions;

/// Carries a transport's links through JRaft to a [RaftClient], past a factory that the whole JVM
/// shares.
final class LinkedOptions extends NodeOptions {
  final Links links;

  LinkedOptions(Links links) {
    this.links = links;
  }
}
