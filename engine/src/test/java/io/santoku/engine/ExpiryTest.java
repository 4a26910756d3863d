package io.santoku.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.eviction.EvictionPolicy;
import io.santoku.engine.eviction.MemoryPolicy;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ExpiryTest extends StoreFixture {
  private static final Duration MOMENT = Duration.ofMillis(1);

  ExpiryTest() {
    super(new ModelJournal());
  }

  @Test
  void unreadKeysGoJustAfterTheirDeadlines() {
    for (int i = 0; i < 5000; i++) {
      client.set(0, "k" + i, "", clock.millis() + 1 + i % 50);
    }
    for (int passed = 0; passed <= 50; passed++) {
      keepHouseAfter(MOMENT);
      assertThat(store.summary(0).keys()).isEqualTo(5000 - 100 * passed);
    }
    assertThat(store.counters().total(StoreCounter.EXPIRED_KEYS)).isEqualTo(5000);
    assertThat(store.usedBytes.get()).isZero();
  }

  @Test
  void aTransactionSeesOneTimeThroughout() {
    client.set(0, "key", "", clock.millis());
    client.run(() -> {
      assertThat(client.find("key").exists()).isTrue();
      clock.advance(MOMENT);
      assertThat(client.find("key").exists()).isTrue();
    });
    client.run(() -> assertThat(client.find("key").exists()).isFalse());
  }

  @Test
  void keysStillExpireAfterASwap() {
    client.set(0, "key", "", clock.millis());
    client.swap(0, 2);
    keepHouseAfter(MOMENT);
    assertThat(store.summary(2).keys()).isZero();
  }

  @Test
  void aBusyPartitionIsPassedOverAndVisitedLater() {
    client.set(0, "key", "", clock.millis());
    client.run(() -> {
      client.find("key");
      keepHouseAfter(MOMENT);
    });
    assertThat(store.summary(0).keys()).isOne();
    keepHouseAfter(MOMENT);
    assertThat(store.summary(0).keys()).isZero();
  }

  @Test
  void keysThatCouldNotExpireForLackOfMemoryAreNotForgotten() {
    client.fill("k", 1000, "", clock.millis());
    store.setMemoryPolicy(MemoryPolicy.of(1, EvictionPolicy.ALLKEYS_RANDOM));
    try (var _ = exhaustMemory()) {
      keepHouseAfter(MOMENT);
      assertThat(store.summary(0).keys()).isEqualTo(1000);
    }
    store.setMemoryPolicy(MemoryPolicy.UNLIMITED);
    keepHouseAfter(MOMENT);
    assertThat(store.summary(0).keys()).isZero();
  }
}
