package io.santoku.cluster.steer;

import java.time.Duration;

/// A node's settings for steering, which count while it leads the home.
///
/// @param shardCount for a new cluster, and likewise `copies`
/// @param replaceAfter how long a node may be silent before its copies are replaced; zero for ever
public record Policy(int shardCount, int copies, int maxMoves, Duration replaceAfter) {}
