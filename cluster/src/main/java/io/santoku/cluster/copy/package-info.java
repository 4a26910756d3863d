/// A node's own copies of shards: their files, their replicas, and what it does as their leader.
@NullMarked
package io.santoku.cluster.copy;

import org.jspecify.annotations.NullMarked;
