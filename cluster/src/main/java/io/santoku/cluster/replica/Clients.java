package io.santoku.cluster.replica;

/// The connections through which a replica is used.
public interface Clients {
  /// For as long as there can be none.
  Clients NONE = new Clients() {};

  /// Closes every connection that may be owed a reply about the data, and returns when none of them
  /// can send another byte. A write in doubt gets no error, which would invite a retry that counts
  /// twice.
  default void disconnect() {}

  /// Returns when every request that had been admitted on an event loop has run, and every reply
  /// that was safe has been sent.
  default void catchUp() {}

  /// Whether it is worth waiting for a request that has begun, because no other will.
  default boolean areAtWork() {
    return false;
  }
}
