package io.santoku.cluster.forward;

/// What one end of a tunnel tells the other about a [Passage].
///
/// @param passage the number that the near end has given it
@SuppressWarnings("ArrayRecordComponent") // Messages are never compared.
record Message(Kind kind, long passage, long number, byte[] body) {
  static final byte[] NO_BODY = {};

  /// A kind's code is its place here.
  enum Kind {
    /// The body is an [Opening].
    OPEN,
    REQUEST,

    /// The number is of bytes.
    ACKNOWLEDGE,

    /// The near end's last, even if the passage has ended.
    ABANDON,

    /// The far end leads the shard. No request is sent before this, so none is lost in a link to a
    /// node that has gone.
    ACCEPT,
    REPLY,

    /// The body is an [Ending].
    END
  }
}
