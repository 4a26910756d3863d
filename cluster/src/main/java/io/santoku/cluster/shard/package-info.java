/// A node of a sharded cluster. Start at [io.santoku.cluster.shard.ShardedCluster].
@NullMarked
package io.santoku.cluster.shard;

import org.jspecify.annotations.NullMarked;
