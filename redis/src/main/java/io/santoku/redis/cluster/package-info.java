/// The `CLUSTER` command: a cluster as Redis's clients expect to see one, and how it is steered.
@NullMarked
package io.santoku.redis.cluster;

import org.jspecify.annotations.NullMarked;
