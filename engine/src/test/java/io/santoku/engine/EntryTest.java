package io.santoku.engine;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.table.KeyTable;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EntryTest extends StoreFixture {
  private final RandomChanges changes = new RandomChanges(client, new Random(1));

  @Test
  void randomChangesAgreeWithAMapAndAreCountedPerDatabase() {
    for (int round = 0; round < 60; round++) {
      changes.make(100);
      keepHouseAfter(Duration.ZERO);

      assertThat(client.data()).isEqualTo(changes.expected());
      long total = 0;
      for (int database = 0; database < DATABASES; database++) {
        long bytes = store.database(database).sum(KeyTable::bytes);
        assertThat(store.summary(database).usedBytes()).isEqualTo(bytes);
        total += bytes;
      }
      assertThat(store.usedBytes.get()).isEqualTo(total);
    }
  }

  @Test
  void aChangeThatFindsNoMemoryChangesNothing() {
    int refused = 0;
    for (int round = 0; round < 10; round++) {
      changes.make(100);
      try (var _ = exhaustMemory()) {
        for (int step = 0; step < 100; step++) {
          try {
            changes.make(1);
          } catch (MemoryExhaustedException full) {
            refused++;
          }
        }
      }
      assertThat(client.data()).isEqualTo(changes.expected());
    }
    assertThat(refused).isGreaterThan(100);
  }

  @Test
  void deletingEveryKeyOfADatabaseBringsItsCountToZero() {
    client.set(1, "other", "value", NO_DEADLINE);
    client.fill("k", 3000, "value", NO_DEADLINE);
    client.keys(0).forEach(client::delete);

    assertThat(store.summary(0)).isEqualTo(new DatabaseSummary(0, 0, 0, 0));
    assertThat(store.usedBytes()).isPositive().isEqualTo(store.summary(1).usedBytes());
  }

  @Test
  void aLargeValueMovesWithoutBeingCopied() {
    client.set("from", "v".repeat(10_000));
    client.run(() -> {
      long address = client.find("from").value().address();
      client.find("from").moveTo(client.find(1, "to"));
      assertThat(client.find(1, "to").value().address()).isEqualTo(address);
    });
  }

  @Test
  void aKeyCannotMoveOntoItself() {
    client.set("key", "value");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> client.run(() -> client.find("key").moveTo(client.find("key"))));
    assertThat(client.keys(0)).containsExactly("key");
  }
}
