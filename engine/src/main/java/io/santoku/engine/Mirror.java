package io.santoku.engine;

import io.santoku.engine.effect.EffectReader;

/// Something that is derived from a store's data, and so must follow changes that no client of this
/// node has made. It is called on the thread that applies them.
public interface Mirror {
  /// Before an effect on the system database, in the dynamic transaction of its record. Nothing is
  /// told of the records that a rebuild applies.
  default void applying(EffectReader effect, Transaction transaction) {}

  /// After all the effects of a record that had one such, in the same transaction.
  default void applied(Transaction transaction) {}

  /// After all the durable data has been replaced, and before it is served, under every lock.
  default void reloaded(Transaction transaction) {}

  /// As a member of a replica set begins to lead, in a dynamic transaction that may write, and that
  /// comes before any other dynamic one that may.
  default void promoted(Transaction transaction) {}

  /// Just after the store has begun or ceased to be a [Role#PRIMARY]. It must not wait for the
  /// journal.
  default void roleChanged() {}
}
