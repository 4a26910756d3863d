/// What a cluster has decided about its nodes and shards, and where that is kept. Start at
/// [io.santoku.cluster.placement.Placement].
@NullMarked
package io.santoku.cluster.placement;

import org.jspecify.annotations.NullMarked;
