package io.santoku.engine;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.santoku.engine.testing.Concurrently;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// With the real background thread.
class EngineTest {
  private final ManualClock clock = new ManualClock();
  private final Engine engine = new Engine(clock);
  private final ModelJournal journal = new ModelJournal();
  private final Store store = engine.openStore(1, journal);
  private final Client client = new Client(store);

  @AfterEach
  void close() {
    client.close();
    engine.close();
  }

  @Test
  void unreadKeysExpireWhenTheInjectedClockPassesThem() {
    client.fill("brief", 2000, "", clock.millis() + 1000);
    client.fill("lasting", 10, "", clock.millis() + 2000);
    clock.advance(Duration.ofSeconds(2));

    Concurrently.await("expiry", () -> journal.data().size() <= 10);
    assertThat(client.keys(0)).hasSize(10);
  }

  @Test
  void memoryGoesBackAfterASparseDeleteWhileAWriterRuns() {
    int keys = 16_000;
    client.fill("k", keys, "v".repeat(1000), NO_DEADLINE);
    long fullBytes = engine.allocator().residentBytes();
    IntStream.range(0, keys).filter(i -> i % 16 != 0).forEach(i -> client.delete("k" + i));

    var random = new Random(1);
    Concurrently.await(
        "compaction",
        () -> {
          // The length changes, so that the record is sometimes replaced and sometimes rewritten.
          String value = Integer.toString(random.nextInt(10)).repeat(1000 + random.nextInt(2));
          client.set("k" + 16 * random.nextInt(keys / 16), value);
          client.transaction.trim();
          return engine.allocator().residentBytes() < fullBytes / 3;
        });
    assertThat(client.data()).hasSize(keys / 16).isEqualTo(journal.data());
  }

  @Test
  void prefetchingWithoutLocksIsHarmlessWhileTablesResizeAndAreFlushed() {
    var writing = new CountDownLatch(1);
    long[] hashes = IntStream.range(0, 4000).mapToLong(i -> client.hash("k" + i)).toArray();
    Concurrently.run(
        2,
        thread -> {
          if (thread == 0) {
            try {
              growShrinkAndFlush(hashes.length);
            } finally {
              writing.countDown();
            }
            return;
          }
          var random = new Random(1);
          try (var reader = store.newTransaction()) {
            while (writing.getCount() > 0) {
              random
                  .ints(40, 0, hashes.length)
                  .forEach(i -> reader.expectations().addKey(0, hashes[i]));
              reader.expectations().fetch();
            }
          }
        });
    assertThat(client.data()).hasSize(100).isEqualTo(journal.data());
  }

  @Test
  void closingTwiceIsHarmless() {
    var other = new Engine(clock);
    try (var writer = new Client(other.openStore(1, null))) {
      writer.set("key", "value");
    }
    other.close();
    assertThatNoException().isThrownBy(other::close);
  }

  private void growShrinkAndFlush(int keys) {
    for (int round = 0; round < 6; round++) {
      client.flush(0);
      client.fill("k", keys, "value", NO_DEADLINE);
      IntStream.range(100, keys).forEach(i -> client.delete("k" + i));
    }
  }
}
