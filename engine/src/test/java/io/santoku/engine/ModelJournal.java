package io.santoku.engine;

import io.santoku.engine.effect.EffectBuffer;
import io.santoku.engine.effect.Journal;
import java.util.Map;

/// Replays every commit into a [Model], as a replica would. Positions count the commits.
final class ModelJournal implements Journal {
  private final Model replica = new Model(Map.of());
  private long position;

  synchronized Map<Model.Key, Model.Stored> data() {
    return replica.data();
  }

  @Override
  public synchronized long append(long timeMillis, EffectBuffer effects) {
    replica.replay(effects);
    return ++position;
  }

  @Override
  public synchronized long safePosition() {
    return position;
  }

  @Override
  public void whenSafe(long position, Runnable action) {
    action.run();
  }
}
