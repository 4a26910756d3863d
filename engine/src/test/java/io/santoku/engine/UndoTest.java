package io.santoku.engine;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.santoku.engine.Transaction.Savepoint;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UndoTest extends StoreFixture {
  private record Saved(Savepoint savepoint, Map<Model.Key, Model.Stored> data) {}

  private final ModelJournal journal = (ModelJournal) store.journal();
  private final Random random = new Random(1);
  private final RandomChanges changes = new RandomChanges(client, random);

  UndoTest() {
    super(new ModelJournal());
  }

  @Test
  void onlyWhatWasNotRolledBackReachesTheDataAndTheJournal() {
    for (int round = 0; round < 100; round++) {
      changes.make(5);
      client.run(this::changeAndRollBackAtRandom);
      keepHouseAfter(Duration.ZERO);
      assertThat(client.data()).isEqualTo(changes.expected()).isEqualTo(journal.data());
    }
    IntStream.range(0, DATABASES).forEach(client::flush);
    assertThat(store.usedBytes.get()).isZero();
  }

  @Test
  void rollingBackNeedsNoMemory() {
    changes.make(100);
    client.fill("many", 4000, "value", NO_DEADLINE);
    var before = client.data();
    client.run(() -> {
      Savepoint start = transaction.makeUndoable();
      IntStream.range(0, 4000).forEach(i -> client.delete("many" + i));
      changes.expect(client.data());
      changes.make(500);
      try (var _ = exhaustMemory()) {
        transaction.rollBackTo(start);
      }
    });
    assertThat(client.data()).isEqualTo(before);
  }

  @Test
  void aSavepointThatWasRolledBackOverIsRefused() {
    client.run(() -> {
      Savepoint start = transaction.makeUndoable();
      client.flush(1);
      Savepoint undone = transaction.savepoint();
      transaction.rollBackTo(start);
      assertThatIllegalArgumentException().isThrownBy(() -> transaction.rollBackTo(undone));

      client.set("key", "value");
      assertThatIllegalArgumentException().isThrownBy(() -> transaction.rollBackTo(undone));
    });
    assertThat(journal.data()).hasSize(1).isEqualTo(client.data());
  }

  @Test
  void aSavepointEndsWithItsTransaction() {
    transaction.beginDynamic();
    Savepoint earlier = transaction.makeUndoable();
    transaction.commit();
    client.run(() -> {
      transaction.makeUndoable();
      assertThatIllegalArgumentException().isThrownBy(() -> transaction.rollBackTo(earlier));
    });
  }

  private void changeAndRollBackAtRandom() {
    var saved = new ArrayDeque<Saved>();
    for (int step = 0; step < 10; step++) {
      if (saved.isEmpty() || random.nextBoolean()) {
        saved.push(new Saved(transaction.makeUndoable(), changes.expected()));
      } else {
        Saved last = saved.pop();
        transaction.rollBackTo(last.savepoint);
        changes.expect(last.data);
      }
      changes.make(random.nextInt(12));
    }
  }
}
