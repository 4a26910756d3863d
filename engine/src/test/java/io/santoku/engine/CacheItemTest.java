package io.santoku.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.effect.Cause;
import java.util.List;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;

class CacheItemTest extends StoreFixture {
  @Test
  void aVersionStaysWhileTheValueDoes() {
    client.set("key", "value");
    long version = read(CacheItem::version);
    client.run(() -> client.find("key").setDeadline(Long.MAX_VALUE, Cause.EXPIRE));
    assertThat(read(CacheItem::version)).isPositive().isEqualTo(version);
  }

  @Test
  void everyKindOfWriteBringsAHigherVersion() {
    client.set("key", "value");
    List<Runnable> writes =
        List.of(
            () -> client.set("key", "value"),
            () -> client.find("key").writeRange(0, client.texts.of("v"), Cause.SETRANGE),
            () -> {
              client.delete("key");
              client.set("key", "value");
            },
            () -> {
              client.find("key").moveTo(client.find("other"));
              client.find("other").moveTo(client.find("key"));
            },
            () -> {
              client.swap(0, 1);
              client.swap(0, 1);
            },
            () -> {
              client.flush(0);
              client.set("key", "value");
            });
    for (Runnable write : writes) {
      long before = read(CacheItem::version);
      client.run(write);
      assertThat(read(CacheItem::version)).isGreaterThan(before);
    }
  }

  @Test
  void aWriteEndsAClaimAndForgetsReaders() {
    client.set("key", "value");
    client.run(() -> {
      CacheItem item = item();
      item.markFetched();
      item.claim();
      assertThat(item.isClaimed() && item.wasFetched()).isTrue();
      client.set("key", "other");
      assertThat(item().isClaimed() || item().wasFetched()).isFalse();
    });
  }

  @Test
  void flagsOutlastAnUpdateButNotANewValue() {
    client.run(() -> item().set(client.texts.of("1"), -1, true, 0, Cause.SET));
    client.run(() -> client.find("key").updateString(client.texts.of("2"), 0, Cause.INCRBY));
    assertThat(read(CacheItem::flags)).isEqualTo(-1);
    client.set("key", "3");
    assertThat(read(CacheItem::flags)).isZero();
  }

  private CacheItem item() {
    return new CacheItem(transaction, client.find("key"));
  }

  private long read(ToLongFunction<CacheItem> figure) {
    long[] result = new long[1];
    client.run(() -> result[0] = figure.applyAsLong(item()));
    return result[0];
  }
}
