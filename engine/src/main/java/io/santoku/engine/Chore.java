package io.santoku.engine;

/// Background work that a layer above the keyspace [gives the housekeeper][Store#addChore]. It must
/// never wait for a lock, and must leave its transaction idle.
public interface Chore extends AutoCloseable {
  /// Does a little, at least every 20 ms. Returns whether there is more to do at once.
  boolean work();

  /// Called when the engine closes.
  @Override
  void close();
}
