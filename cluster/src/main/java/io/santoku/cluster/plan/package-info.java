/// Decides where shards belong. It has no clock, thread or state: the same input gives the same
/// steps, so a new leader of the placement group carries on where the last one stopped.
@NullMarked
package io.santoku.cluster.plan;

import org.jspecify.annotations.NullMarked;
