/// One store kept in step with others by a Raft group. Start at
/// [io.santoku.cluster.replica.Replica].
@NullMarked
package io.santoku.cluster.replica;

import org.jspecify.annotations.NullMarked;
