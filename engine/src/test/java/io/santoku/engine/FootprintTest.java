package io.santoku.engine;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.eviction.EvictionPolicy;
import io.santoku.engine.eviction.MemoryPolicy;
import io.santoku.engine.memory.MemoryExhaustedException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FootprintTest {
  private static final int LARGE = 70 << 20;

  @Test
  void aDatabasesOwnLimitIgnoresWhatTheTransactionHasAddedToAnother() {
    try (var engine = new Engine(new ManualClock())) {
      Store store = engine.openStore(2, null);
      store.setMemoryPolicy(
          MemoryPolicy.of(0, EvictionPolicy.NOEVICTION, Map.of(1, 1L << 20), Map.of()));
      try (var client = new Client(store)) {
        client.run(() -> {
          client.find(0, "large").writeRange(LARGE, client.texts.of("x"), Cause.NONE);

          assertThatNoException().isThrownBy(() -> client.transaction.checkGrowth(1, 100));
          assertThatThrownBy(() -> client.transaction.checkGrowth(1, LARGE))
              .isInstanceOf(MemoryExhaustedException.class);
        });
      }
    }
  }
}
