/// What the nodes of a cluster tell one another outside Raft: who runs, and who leads what.
@NullMarked
package io.santoku.cluster.gossip;

import org.jspecify.annotations.NullMarked;
