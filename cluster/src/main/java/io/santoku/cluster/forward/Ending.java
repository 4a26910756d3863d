package io.santoku.cluster.forward;

/// How a [Passage] ended.
///
/// @param begun how many of its requests may have run; the rest certainly have not, and never will
/// @param reason for a client to read
record Ending(Kind kind, long begun, String reason) {
  enum Kind {
    /// It never reached the shard's leader.
    MISSED,

    /// It did, and another session may carry on.
    INTERRUPTED,

    /// Another would fare no better.
    REFUSED
  }
}
