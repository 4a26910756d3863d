package io.santoku.engine;

import io.santoku.engine.lock.LockSet;
import io.santoku.engine.memory.Slice;

/// What the keys under a prefix must keep to, and the data that follows from them. The engine knows
/// no more of a table over keys than this.
public interface KeyRule {
  /// No key with a longer name can keep to a rule.
  int MAX_NAME_BYTES = 64 << 10;

  /// A key's name on the heap. One that is too long is cut short, though it stays too long.
  static byte[] nameOf(Slice key) {
    return new Slice()
        .wrap(key.address(), Math.min(key.length(), MAX_NAME_BYTES + 1))
        .toByteArray();
  }

  KeyPrefix prefix();

  /// For an error.
  String name();

  /// The locks that a change to one of its keys needs, beside the key's own.
  void addLocks(LockSet locks);

  /// Called before a key is first changed within [Enforcement#enforcing].
  Change beforeChange(Transaction transaction, byte[] key);

  /// Called, in a dynamic transaction, before another node's change to a key is repeated. The data
  /// that follows from the key comes with it.
  void beforeReplay(Transaction transaction, byte[] key);

  /// Called, undoably, before its database is emptied.
  void beforeFlush(Transaction transaction);

  /// The changes to one key, judged as a whole once they have all been made.
  interface Change {
    boolean hasDeletedKey();

    /// About how much it keeps.
    int heapBytes();

    /// Brings what depends on the key up to date.
    ///
    /// @param isRefusable false for what the store does by itself, which only ever deletes
    /// @throws KeyRuleException to have the changes undone
    void follow(boolean isRefusable);
  }
}
