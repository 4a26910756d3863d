package io.santoku.engine;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.eviction.EvictionPolicy;
import io.santoku.engine.eviction.MemoryPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class JournalTest extends StoreFixture {
  private final ModelJournal journal = (ModelJournal) store.journal();
  private final String key = client.keyIn(1);
  private final String elsewhere = client.keyIn(2);

  JournalTest() {
    super(new ModelJournal());
  }

  @Test
  void replayedEffectsGiveTheSameData() {
    var changes = new RandomChanges(client, new Random(2));
    for (int round = 0; round < 40; round++) {
      changes.make(100);
      assertThat(journal.data()).isEqualTo(client.data());
    }
  }

  @Test
  void expiryAndEvictionAreJournalledAsDeletes() {
    client.fill("brief", 100, "value", clock.millis());
    client.fill("lasting", 100, "value", NO_DEADLINE);
    store.setMemoryPolicy(MemoryPolicy.of(store.usedBytes() / 4, EvictionPolicy.ALLKEYS_RANDOM));
    keepHouseAfter(Duration.ofSeconds(1));

    assertThat(journal.data()).hasSizeBetween(1, 99).isEqualTo(client.data());
  }

  @Test
  void aReadDependsOnlyOnTheLastWriteToItsPartitionAndDatabase() {
    assertThat(read(0, key)).isZero();
    long written = client.set(key, "value");
    client.set(elsewhere, "value");
    client.set(1, key, "value", NO_DEADLINE);

    assertThat(read(0, key)).isPositive().isEqualTo(written);
    assertThat(read(2, key)).isZero();
  }

  @Test
  void aMissDependsOnTheDeleteThatCausedIt() {
    long written = client.set(key, "value");
    long deleted = client.delete(key);
    assertThat(read(0, key)).isGreaterThan(written).isEqualTo(deleted);
  }

  @Test
  void flushesAndSwapsWriteToEveryPartitionOfTheirDatabasesAlone() {
    client.set(key, "value");
    long flushed = client.flush(0);
    long swapped = client.swap(1, 2);

    assertThat(read(0, elsewhere)).isEqualTo(flushed);
    assertThat(read(1, key)).isGreaterThan(flushed).isEqualTo(swapped);
    assertThat(read(2, elsewhere)).isEqualTo(swapped);
  }

  @Test
  void aWriteThatIsRolledBackTakesNoPosition() {
    long written = client.set(key, "value");
    client.run(() -> {
      var start = transaction.makeUndoable();
      client.delete(key);
      transaction.rollBackTo(start);
    });
    assertThat(read(0, key)).isEqualTo(written).isEqualTo(journal.safePosition());
  }

  @Test
  void aListenerThatFailsLeavesNothingForTheNextCommit() {
    var hasFailed = new AtomicBoolean();
    var heard = new ArrayList<Long>();
    store.listeners().addInterestInAll(1);
    store
        .listeners()
        .add(_ -> {
          if (!hasFailed.getAndSet(true)) {
            throw new OutOfMemoryError("a listener's");
          }
        });
    store.listeners().add(changes -> heard.add(changes.position()));

    assertThatThrownBy(() -> client.set(key, "older")).hasMessage("a listener's");
    try (var other = new Client(store)) {
      other.set(key, "newer");
    }
    client.set(elsewhere, "value");

    assertThat(journal.data()).isEqualTo(client.data());
    assertThat(read(0, key)).isEqualTo(2);
    assertThat(heard).containsExactly(1L, 2L, 3L);
  }

  private long read(int database, String name) {
    return client.run(() -> client.find(database, name));
  }
}
