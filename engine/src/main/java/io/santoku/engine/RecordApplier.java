package io.santoku.engine;

import io.santoku.engine.effect.EffectReader;
import io.santoku.engine.memory.GrowableBuffer;

/// Applies another node's transactions to a store that is in use, on one thread at a time. Readers
/// see each whole or not at all, and listeners hear of them, but the journal does not.
public final class RecordApplier implements AutoCloseable {
  private final Store store;
  private final EffectApplier applier;
  private final EffectReader effect = new EffectReader();

  /// A run of records that each change one key, which are quicker to apply together.
  private final GrowableBuffer run;

  public RecordApplier(Store store) {
    this.store = store;
    this.applier = new EffectApplier(store);
    this.run = new GrowableBuffer(store.allocator);
  }

  /// It may wait for the next [#flush].
  public void apply(long effects, int length) {
    effect.wrap(effects, length);
    if (effect.next()
        && effect.size() == length
        && effect.database() >= 0
        && effect.kind().changesOneKey()
        && store.ruleOf(effect.database(), effect.key()) == null) {
      run.append(effects, length);
    } else {
      flush();
      applyTogether(effects, length);
    }
  }

  public void flush() {
    applier.applyAll(run.address(), run.length());
    run.clear(1 << 20);
  }

  @Override
  public void close() {
    run.close();
    applier.close();
  }

  private void applyTogether(long effects, int length) {
    Transaction transaction = applier.transaction;
    boolean isMirrored = false;
    transaction.beginDynamic();
    try {
      for (effect.wrap(effects, length); effect.next(); ) {
        if (effect.database() < 0 && store.role() != Role.REBUILDING) {
          isMirrored = true;
          store.succession.mirrors.forEach(mirror -> mirror.applying(effect, transaction));
        }
        applier.applyInTransaction(effect);
      }
      if (isMirrored) {
        store.succession.mirrors.forEach(mirror -> mirror.applied(transaction));
      }
    } finally {
      transaction.commit();
    }
  }
}
