package io.santoku.engine;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.eviction.EvictionPolicy;
import io.santoku.engine.eviction.MemoryPolicy;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Hash fields expire on time, whether or not anybody reads them.
class FieldExpiryTest extends StoreFixture {
  private final HashValue hash = new HashValue(transaction);

  @ParameterizedTest
  @ValueSource(ints = {4, 6000})
  void unreadFieldsAreDeletedAndAtLastTheirKey(int fields) {
    fill("key", fields);
    client.run(() -> client.find("key").moveTo(client.find(1, "moved")));
    for (int i = 0; i < 3000; i++) {
      client.set(1, "other" + i, "splits the buckets", NO_DEADLINE);
    }

    keepHouseAfter(Duration.ofMillis(1001));
    assertThat(store.counters().total(StoreCounter.EXPIRED_FIELDS)).isEqualTo(fields / 2);
    keepHouseAfter(Duration.ofSeconds(1));
    assertThat(store.counters().total(StoreCounter.EXPIRED_FIELDS)).isEqualTo(fields);
    assertThat(client.keys(1)).hasSize(3000);
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 6000})
  void fieldsThatMayNotBeDeletedAreHidden(int fields) {
    fill("key", fields);
    store.setHoldsDeletions(true);
    keepHouseAfter(Duration.ofMillis(1001));

    client.run(() -> {
      hash.open(client.find("key"));
      assertThat(Contents.walk(hash, () -> hash.value().toString()))
          .hasSize(fields / 2)
          .containsOnly("late");
      assertThat(hash.find(client.texts.of("0"))).isFalse();
      assertThat(hash.random() ? hash.value() : null).hasToString("late");
      assertThat(hash.remove(client.texts.of("0"), Cause.HDEL)).isFalse();
      assertThat(hash.put(client.texts.of("0"), client.texts.of("new"), NO_DEADLINE, Cause.HSET))
          .isTrue();
    });
    assertThat(store.counters().total(StoreCounter.EXPIRED_FIELDS)).isZero();
  }

  @Test
  void samplingForEvictionDoesNotLoseSightOfThem() {
    IntStream.range(0, 2000).forEach(i -> fill("key" + i, 2));
    client.fill("volatile", 200, "value", 1L << 46);
    store.setMemoryPolicy(MemoryPolicy.of(1, EvictionPolicy.VOLATILE_RANDOM));

    keepHouseAfter(Duration.ZERO);
    keepHouseAfter(Duration.ofSeconds(3));
    assertThat(store.keyCount()).isZero();
  }

  /// Even fields expire after one second, and odd ones after two.
  private void fill(String key, int fields) {
    client.run(() -> {
      hash.open(client.find(key));
      for (int i = 0; i < fields; i++) {
        hash.put(
            client.texts.of(Integer.toString(i)),
            client.texts.of(i % 2 == 0 ? "soon" : "late"),
            clock.millis() + 1000L * (1 + i % 2),
            Cause.HEXPIRE);
      }
    });
  }
}
