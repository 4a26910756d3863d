package io.santoku.engine;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.EffectBuffer;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.lock.PartitionLocks;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// A capture shows its first moment, whatever happens between its steps.
class CaptureTest extends StoreFixture {
  private static final String LARGE = "0123456".repeat(100_000);

  private final Random random = new Random(3);
  private final RandomChanges changes = new RandomChanges(client, random);

  @Test
  void despiteChangesOfEveryKind() {
    for (int round = 0; round < 30; round++) {
      changes.make(50);
      assertThatACaptureIsUnmovedBy(_ -> changes.make(random.nextInt(20) == 0 ? 3 : 0));
      assertThat(client.data()).isEqualTo(changes.expected());
    }
  }

  @Test
  void despiteChangesThatAreUndone() {
    for (int round = 0; round < 10; round++) {
      changes.make(100);
      var before = changes.expected();
      assertThatACaptureIsUnmovedBy(step -> {
        if (step % 100 == 0) {
          client.run(() -> {
            var start = transaction.makeUndoable();
            changes.make(20);
            client.flush(random.nextInt(DATABASES));
            transaction.rollBackTo(start);
          });
          changes.expect(before);
        }
      });
    }
  }

  @Test
  void despiteChangesToLargeValuesThatAreHalfSaved() {
    Runnable[] writes = {
      () -> client.set("large", LARGE.replace('0', 'x')),
      () -> client.find("large").writeRange(5, client.texts.of("patch"), Cause.SETRANGE),
      () -> client.find("large").writeRange(LARGE.length(), client.texts.of("+"), Cause.SETRANGE),
      () -> client.delete("large"),
      () -> client.flush(0),
      () -> {
        client.find("large").moveTo(client.find(1, "moved"));
        client.find(1, "moved").writeRange(0, client.texts.of("patch"), Cause.SETRANGE);
      }
    };
    for (Runnable write : writes) {
      client.set("large", LARGE);
      assertThatACaptureIsUnmovedBy(step -> {
        if (step == 0) {
          // Makes this writer pin the value, so that the next step is its first piece.
          client.run(() -> client.find("large").setDeadline(1L << 46, Cause.EXPIRE));
        } else if (step == 1) {
          client.run(write);
          keepHouseAfter(Duration.ZERO);
        }
      });
    }
  }

  @ParameterizedTest
  @EnumSource(value = ValueType.class, mode = EnumSource.Mode.EXCLUDE, names = "STRING")
  void despiteChangesToLargeCollectionsThatAreHalfSaved(ValueType type) {
    var key = new Model.Key(0, "large");
    Runnable[] upsets = {
      () -> {},
      () -> client.delete("large"),
      () -> client.flush(0),
      () -> client.find("large").moveTo(client.find(1, "moved")),
      () -> {
        var start = transaction.makeUndoable();
        changes.changeItems(key, type, 200, 12_000, 50);
        client.find("large").moveTo(client.find(1, "moved"));
        transaction.rollBackTo(start);
      }
    };
    for (Runnable upset : upsets) {
      changes.changeItems(key, type, 12_000, 12_000, 0);
      assertThatACaptureIsUnmovedBy(step -> {
        if (step == 3) {
          client.run(upset);
          keepHouseAfter(Duration.ZERO);
          changes.expect(client.data());
        } else if (step < 20) {
          changes.changeItems(key, type, type == ValueType.LIST ? 2 : 200, 12_000, 50);
        }
      });
    }
  }

  @Test
  void despiteTablesThatGrowAndShrinkUnderTheScan() {
    String[] keys = keysInFirstPartition(600);
    for (int i = 0; i < 300; i++) {
      client.set(keys[i], "old");
    }
    assertThatACaptureIsUnmovedBy(step -> {
      for (int i = 300; step == 1 && i < keys.length; i++) {
        client.set(keys[i], "new");
      }
      for (int i = 0; step == 2 && i < keys.length; i++) {
        if (i >= 300 || i % 8 != 0) {
          client.delete(keys[i]);
        }
      }
    });
  }

  @Test
  void despiteRecordsThatCompactionMoves() {
    client.fill("key", 8000, "x".repeat(1000), NO_DEADLINE);
    for (int i = 0; i < 8000; i++) {
      if (i % 10 != 0) {
        client.delete("key" + i);
      }
    }
    transaction.trim();
    long reclaimable = allocator.reclaimableBytes();
    assertThatACaptureIsUnmovedBy(step -> {
      if (step == 50) {
        var compactor = new Compactor(allocator, List.of(keeper));
        compactor.startIfWorthwhile(false);
        while (compactor.work(1)) {}
      }
    });
    assertThat(allocator.reclaimableBytes()).isLessThan(reclaimable);
  }

  @Test
  void afterOneThatWasAbandoned() {
    client.fill("key", 1000, "value", NO_DEADLINE);
    client.set("large", LARGE);
    try (Transaction scanner = store.newTransaction();
        Capture abandoned = begin(scanner, new Model(Map.of()))) {
      client.set("large", "small");
      client.set("key1", LARGE);
      assertThat(abandoned.step()).isTrue();
    }
    assertThatACaptureIsUnmovedBy(_ -> {});
  }

  private void assertThatACaptureIsUnmovedBy(IntConsumer beforeEachStep) {
    var moment = client.data();
    var saved = new Model(Map.of());
    try (Transaction scanner = store.newTransaction();
        Capture capture = begin(scanner, saved)) {
      int step = 0;
      do {
        beforeEachStep.accept(step++);
      } while (capture.step());
    }
    assertThat(saved.data()).isEqualTo(moment);
  }

  private String[] keysInFirstPartition(int count) {
    return IntStream.iterate(0, i -> i + 1)
        .mapToObj(i -> "k" + i)
        .filter(key -> PartitionLocks.partitionOf(client.hash(key)) == 0)
        .limit(count)
        .toArray(String[]::new);
  }

  private static Capture begin(Transaction scanner, Model saved) {
    scanner.beginExclusive();
    try {
      return Capture.begin(scanner, _ -> true, new ModelSink(saved));
    } finally {
      scanner.commit();
    }
  }

  private record ModelSink(Model model) implements Capture.Sink {
    @Override
    public void write(EffectBuffer effects) {
      model.replay(effects);
    }

    @Override
    public boolean isBacklogged() {
      return false;
    }
  }
}
