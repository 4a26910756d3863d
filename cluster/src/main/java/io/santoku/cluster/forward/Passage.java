package io.santoku.cluster.forward;

/// One client's session on one shard, here or on another node. Its requests are numbered from zero.
/// One event loop uses it, and its listener is never called from within these methods.
interface Passage {
  /// With more bytes of replies unacknowledged, it begins no further request.
  int WINDOW_BYTES = 1 << 20;

  interface Listener {
    void answered(long number, byte[] reply);

    /// The last that is heard.
    void ended(Ending ending);
  }

  void send(byte[] request);

  /// So many more bytes of replies have been dealt with.
  void acknowledge(long bytes);

  /// Nothing more is heard.
  void abandon();
}
