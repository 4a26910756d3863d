package io.santoku.engine;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.santoku.engine.eviction.EvictionPolicy;
import io.santoku.engine.eviction.MemoryPolicy;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Sampling is random, so the bounds leave room for chance, but none for a wrong policy.
class EvictionTest extends StoreFixture {
  private static final int GROUP = 1000;
  private static final String VALUE = "v".repeat(100);

  private final long later = clock.millis() + 1_000_000_000;

  @Test
  void withoutEvictionAFullStoreRefusesWritersAndKeepsItsKeys() {
    client.fill("k", GROUP, VALUE, later);
    assertThat(shrinkByAFifth(EvictionPolicy.NOEVICTION)).isFalse();
    assertThat(lost("k")).isZero();
  }

  @ParameterizedTest
  @EnumSource(names = {"ALLKEYS_LRU", "VOLATILE_LRU"})
  void theKeysUnusedForLongestGo(EvictionPolicy policy) {
    client.fill("recent", GROUP, VALUE, later);
    client.fill("idle", GROUP, VALUE, later);
    use("idle", 3);
    keepHouseAfter(Duration.ofSeconds(10));
    use("recent", 1);

    assertEvictsOnly("idle", "recent", policy);
  }

  @ParameterizedTest
  @EnumSource(names = {"ALLKEYS_LFU", "VOLATILE_LFU"})
  void theKeysUsedLeastOftenGo(EvictionPolicy policy) {
    store.setMemoryPolicy(MemoryPolicy.of(0, policy));
    client.fill("popular", GROUP, VALUE, later);
    use("popular", 3);
    keepHouseAfter(Duration.ofSeconds(10));
    client.fill("rare", GROUP, VALUE, later);

    assertEvictsOnly("rare", "popular", policy);
  }

  @Test
  void theKeysThatWouldExpireSoonestGo() {
    client.fill("late", GROUP, VALUE, later + 1);
    client.fill("soon", GROUP, VALUE, later);

    assertEvictsOnly("soon", "late", EvictionPolicy.VOLATILE_TTL);
  }

  @ParameterizedTest
  @EnumSource(names = {"ALLKEYS_RANDOM", "VOLATILE_RANDOM"})
  void randomEvictionHasNoFavourites(EvictionPolicy policy) {
    client.fill("old", GROUP, VALUE, later);
    keepHouseAfter(Duration.ofSeconds(10));
    client.fill("new", GROUP, VALUE, later + 1);

    assertThat(shrinkByAFifth(policy)).isTrue();
    assertThat(lost("old")).isBetween(100L, 330L);
    assertThat(lost("new")).isBetween(100L, 330L);
  }

  @ParameterizedTest
  @EnumSource(names = "VOLATILE.*", mode = EnumSource.Mode.MATCH_ALL)
  void volatilePoliciesRefuseWritersRatherThanEvictAKeyWithoutADeadline(EvictionPolicy policy) {
    client.fill("lasting", GROUP, VALUE, NO_DEADLINE);
    client.fill("brief", 50, VALUE, later);

    assertThat(shrinkByAFifth(policy)).isFalse();
    assertThat(client.keys(0)).hasSize(GROUP).allMatch(key -> key.startsWith("lasting"));
  }

  @ParameterizedTest
  @EnumSource(names = "ALLKEYS.*", mode = EnumSource.Mode.MATCH_ALL)
  void theOtherPoliciesTakeAnyKeyOfAnyDatabase(EvictionPolicy policy) {
    client.fill("lasting", GROUP, VALUE, NO_DEADLINE);
    client.swap(0, 2);

    assertThat(shrinkByAFifth(policy)).isTrue();
    assertThat(store.usedBytes()).isLessThanOrEqualTo(store.memoryPolicy().maxBytes());
    assertThat(store.counters().total(StoreCounter.EVICTED_KEYS))
        .isEqualTo(GROUP - store.summary(2).keys());
  }

  @Test
  void keysThatAreComeBackToOutlastAFloodOfOthers() {
    holdAbout(3 * GROUP, EvictionPolicy.ALLKEYS_S3FIFO);
    for (int round = 0; round < 4; round++) {
      write(0, "hot", GROUP);
    }
    write(0, "scan", 10 * GROUP);
    assertThat(lost("hot")).isLessThan(100);
  }

  @Test
  void aNewWorkingSetSoonReplacesTheOld() {
    holdAbout(10 * GROUP, EvictionPolicy.ALLKEYS_S3FIFO);
    for (int round = 0; round < 8; round++) {
      write(0, "old", 10 * GROUP);
    }
    for (int round = 0; round < 4; round++) {
      write(0, "new", 6 * GROUP);
    }
    assertThat(client.keys(0))
        .filteredOn(key -> key.startsWith("new"))
        .hasSizeGreaterThan(5 * GROUP);
  }

  @Test
  void formerFavouritesGiveWayInTheEnd() {
    holdAbout(GROUP, EvictionPolicy.ALLKEYS_S3FIFO);
    for (int round = 0; round < 8; round++) {
      write(0, "hot", GROUP);
    }
    write(0, "new", 35 * GROUP);
    assertThat(lost("hot")).isGreaterThan(GROUP - 30);
  }

  @Test
  void aDatabaseOverItsOwnLimitEvictsOnlyItsOwnKeys() {
    client.fill("queue", GROUP, VALUE, later);
    store.setMemoryPolicy(
        MemoryPolicy.of(0, EvictionPolicy.ALLKEYS_RANDOM, Map.of(1, 50_000L), Map.of()));
    write(1, "cache", 3 * GROUP);
    assertThat(lost("queue")).isZero();
    assertThat(store.summary(1).usedBytes()).isBetween(45_000L, 50_500L);
  }

  @Test
  void aFullDatabaseThatMayNotEvictRefusesOnlyItsOwnWriters() {
    client.fill("queue", GROUP, VALUE, later);
    store.setMemoryPolicy(
        MemoryPolicy.of(
            0,
            EvictionPolicy.ALLKEYS_LRU,
            Map.of(0, 50_000L),
            Map.of(0, EvictionPolicy.NOEVICTION)));
    assertThat(transaction.admit(0)).isFalse();
    assertThat(transaction.admit(1)).isTrue();
    assertThat(lost("queue")).isZero();
  }

  @Test
  void whenTheStoreIsFullOnlyDatabasesThatMayEvictGiveWay() {
    store.setMemoryPolicy(
        MemoryPolicy.of(
            300_000,
            EvictionPolicy.NOEVICTION,
            Map.of(),
            Map.of(1, EvictionPolicy.ALLKEYS_S3FIFO, 2, EvictionPolicy.ALLKEYS_LRU)));
    write(1, "cache", 3 * GROUP);
    write(2, "cache", 3 * GROUP);
    write(0, "queue", GROUP);
    assertThat(lost("queue")).isZero();
    assertThat(store.summary(1).usedBytes())
        .isPositive()
        .isCloseTo(store.summary(2).usedBytes(), withinPercentage(10));
  }

  @Test
  void theHousekeeperBringsADatabaseWithinALoweredLimit() {
    client.fill("k", GROUP, VALUE, later);
    store.setMemoryPolicy(
        MemoryPolicy.of(0, EvictionPolicy.ALLKEYS_S3FIFO, Map.of(0, 30_000L), Map.of()));
    keepHouseAfter(Duration.ZERO);
    assertThat(store.summary(0).usedBytes()).isBetween(25_000L, 30_000L);
  }

  private void holdAbout(int keys, EvictionPolicy policy) {
    store.setMemoryPolicy(MemoryPolicy.of(keys * 140L, policy));
  }

  /// As a door does, which counts writing to a key that exists as a use.
  private void write(int database, String prefix, int count) {
    for (int i = 0; i < count; i++) {
      String key = prefix + i;
      assertThat(transaction.admit(database)).isTrue();
      client.run(() -> client.find(database, key).touch());
      client.set(database, key, VALUE, NO_DEADLINE);
    }
  }

  private void assertEvictsOnly(String victims, String spared, EvictionPolicy policy) {
    assertThat(shrinkByAFifth(policy)).isTrue();
    assertThat(lost(victims)).isGreaterThan(300);
    assertThat(lost(spared)).isLessThan(30);
  }

  private boolean shrinkByAFifth(EvictionPolicy policy) {
    store.setMemoryPolicy(MemoryPolicy.of(store.usedBytes() * 4 / 5, policy));
    boolean admitted = transaction.admit(0);
    transaction.reportMemory();
    return admitted;
  }

  private void use(String prefix, int times) {
    client.run(() ->
        IntStream.range(0, GROUP * times).forEach(i -> client.find(prefix + i % GROUP).touch()));
  }

  private long lost(String prefix) {
    return GROUP - client.keys(0).stream().filter(key -> key.startsWith(prefix)).count();
  }
}
