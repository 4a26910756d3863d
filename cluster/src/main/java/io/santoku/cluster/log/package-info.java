/// Raft's log on disk. Start at [io.santoku.cluster.log.SegmentLog].
@NullMarked
package io.santoku.cluster.log;

import org.jspecify.annotations.NullMarked;
