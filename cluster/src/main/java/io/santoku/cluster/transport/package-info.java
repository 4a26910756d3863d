/// The connections between nodes, which carry Raft's messages and ours. Start at
/// [io.santoku.cluster.transport.NodeTransport].
@NullMarked
package io.santoku.cluster.transport;

import org.jspecify.annotations.NullMarked;
