/// Takes clients' requests, and the server's own calls, to the leader of a shard.
///
///     ClientForwarder -> Lane -> (OutgoingTunnel -> Wire -> IncomingTunnel) -> ShardSession -> door
@NullMarked
package io.santoku.cluster.forward;

import org.jspecify.annotations.NullMarked;
