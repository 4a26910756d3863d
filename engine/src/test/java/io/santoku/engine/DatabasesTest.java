package io.santoku.engine;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.effect.Cause;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class DatabasesTest extends StoreFixture {
  @Test
  void aFlushEmptiesAtOnceAndFreesInTheBackground() {
    client.fill("k", 3000, "value", NO_DEADLINE);
    client.flush(0);
    assertThat(store.usedBytes()).isZero();
    assertThat(store.keysAwaitingRelease()).isEqualTo(3000);

    keepHouseAfter(Duration.ZERO);
    keeper.tick();
    transaction.trim();
    assertThat(store.keysAwaitingRelease()).isZero();
    assertThat(allocator.allocatedBytes()).isZero();
  }

  @Test
  void aFlushThatNobodyListensToNeedsNoMemory() {
    client.set("key", "value");
    try (var _ = exhaustMemory()) {
      client.flush(0);
    }
    assertThat(client.keys(0)).isEmpty();
  }

  @Test
  void bytesReportedAfterTheirFlushLeaveTheCountsAtZero() {
    try (var late = new Client(store)) {
      late.transaction.beginDynamic();
      late.find("key").setString(late.texts.of("value"), NO_DEADLINE, Cause.SET);
      late.transaction.commit();
      client.flush(0);
    }
    assertThat(store.usedBytes.get()).isZero();
    assertThat(store.summary(0).usedBytes()).isZero();
  }

  @Test
  void neitherScansNorRandomKeysShowWhatHasExpired() {
    client.fill("brief", 500, "", clock.millis());
    client.set("lasting", "");
    clock.advance(Duration.ofMillis(1));

    assertThat(client.keys(0)).containsExactly("lasting");
    client.run(() -> assertThat(client.databases.randomKey(0)).hasToString("lasting"));
    client.delete("lasting");
    client.run(() -> assertThat(client.databases.randomKey(0)).isNull());
  }
}
