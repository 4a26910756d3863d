package io.santoku.network;

import io.santoku.engine.Store;
import io.santoku.engine.effect.Journal;
import io.santoku.engine.shard.Shard;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// The journals of a server's stores, each [found by][Journal#numberOf] any of its positions.
/// Thread-safe.
public final class Journals {
  /// Null for a store that has none.
  private volatile @Nullable Journal[] byNumber = new Journal[1];

  Journals() {}

  public boolean isSafe(long position) {
    Journal journal = of(position);
    return journal == null || position <= journal.safePosition();
  }

  /// Null if nothing need be waited for.
  public @Nullable Journal of(long position) {
    return byNumber[Journal.numberOf(position)];
  }

  static int numberOf(Store store) {
    Shard shard = store.shard();
    return shard == null ? 0 : shard.index();
  }

  synchronized void add(Store store) {
    int number = numberOf(store);
    @Nullable Journal[] grown = Arrays.copyOf(byNumber, Math.max(byNumber.length, number + 1));
    grown[number] = store.journal();
    byNumber = grown;
  }
}
