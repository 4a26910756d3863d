/// Replica sets. Start at [io.santoku.cluster.ReplicaSet].
@NullMarked
package io.santoku.cluster;

import org.jspecify.annotations.NullMarked;
