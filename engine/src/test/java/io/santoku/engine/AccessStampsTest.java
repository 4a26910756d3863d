package io.santoku.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.santoku.engine.eviction.EvictionPolicy;
import io.santoku.engine.eviction.MemoryPolicy;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AccessStampsTest extends StoreFixture {
  @Test
  void idleTimeOutlastsTheFineClockAndRestartsOnUse() {
    client.set("key", "");
    keepHouseAfter(Duration.ofHours(1));
    withKey(key -> assertThat(key.idleSeconds()).isEqualTo(3600));

    passHours(71);
    withKey(key -> assertThat(key.idleSeconds()).isCloseTo(72 * 3600L, within(1024L)));

    withKey(Entry::touch);
    withKey(key -> assertThat(key.idleSeconds()).isZero());
  }

  @Test
  void aClockThatStepsBackDoesNotMakeFreshKeysLookOld() {
    client.set("key", "");
    keepHouseAfter(Duration.ofSeconds(-2));
    withKey(key -> assertThat(key.idleSeconds()).isZero());
  }

  @Test
  void frequencyRisesEverMoreSlowly() {
    store.setMemoryPolicy(MemoryPolicy.of(0, EvictionPolicy.ALLKEYS_LFU));
    client.set("key", "");
    withKey(key -> IntStream.range(0, 10_000).forEach(_ -> key.touch()));
    withKey(key -> assertThat(key.frequency()).isBetween(25, 80));
  }

  @Test
  void frequencyDecaysAndStaysDownWhenItsClockWraps() {
    store.setMemoryPolicy(MemoryPolicy.of(0, EvictionPolicy.ALLKEYS_LFU));
    client.set("key", "");
    keepHouseAfter(Duration.ofMinutes(2));
    withKey(key -> assertThat(key.frequency()).isEqualTo(3));

    passHours(4);
    keepHouseAfter(Duration.ofMinutes(14));
    withKey(key -> assertThat(key.frequency()).isZero());
  }

  private void passHours(int hours) {
    IntStream.range(0, hours).forEach(_ -> keepHouseAfter(Duration.ofHours(1)));
  }

  private void withKey(Consumer<Entry> action) {
    client.run(() -> action.accept(client.find("key")));
  }
}
