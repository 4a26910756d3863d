package io.santoku.engine;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.effect.Cause;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class WatcherTest extends StoreFixture {
  @Test
  void everyKindOfChangeToTheKeyIsNoticed() {
    assertNoticed(() -> client.set("key", "value"));
    assertNoticed(() -> client.find("key").writeRange(1, client.texts.of("x"), Cause.SETRANGE));
    assertNoticed(() -> client.find("key").setDeadline(Long.MAX_VALUE, Cause.EXPIRE));
    assertNoticed(() -> client.delete("key"));
    assertNoticed(() -> client.find("key").moveTo(client.find("other")));
    assertNoticed(() -> client.find("other").moveTo(client.find("key")));
    assertNoticed(() -> client.find("other").copyTo(client.find("key")));
    assertNoticed(() -> client.flush(0));
    assertNoticed(() -> client.swap(1, 0));
  }

  @Test
  void whatLeavesTheKeyAloneIsNot() {
    client.set("key", "value");
    assertThat(survives(() -> client.find("key").copyTo(client.find("other")))).isTrue();
    assertThat(survives(() -> client.set(1, "key", "value", NO_DEADLINE))).isTrue();
    assertThat(survives(() -> client.swap(1, 2))).isTrue();
    assertThat(survives(() -> client.flush(2))).isTrue();
    assertThat(
            survives(() -> {
              var start = transaction.makeUndoable();
              client.delete("key");
              transaction.rollBackTo(start);
            }))
        .isTrue();
  }

  @Test
  void aMissingKeyChangesOnlyByAppearing() {
    assertThat(survives(() -> client.flush(0))).isTrue();
    assertThat(survives(() -> client.swap(0, 1))).isTrue();
    client.set(1, "key", "value", NO_DEADLINE);
    assertThat(survives(() -> client.swap(0, 1))).isFalse();
  }

  @Test
  void expiryCountsOnlyIfItComesAfterTheWatch() {
    client.set(0, "key", "value", clock.millis());
    assertThat(survives(() -> clock.advance(Duration.ofMillis(1)))).isFalse();
    assertThat(survives(() -> client.find("key"))).isTrue();
  }

  @Test
  void closingAWatcherTwiceBlindsNoOther() {
    var watcher = new Watcher(store);
    client.run(() -> watcher.watch(client.find("key")));
    watcher.close();
    watcher.close();

    assertThat(store.watchedKeys()).isZero();
    assertNoticed(() -> client.delete("key"));
  }

  private void assertNoticed(Runnable change) {
    client.set("key", "value");
    client.set("other", "value");
    assertThat(survives(change)).isFalse();
  }

  private boolean survives(Runnable change) {
    try (var watcher = new Watcher(store)) {
      client.run(() -> watcher.watch(client.find("key")));
      client.run(change);
      transaction.beginDynamic();
      boolean intact = watcher.isIntact(transaction);
      transaction.commit();
      return intact;
    }
  }
}
