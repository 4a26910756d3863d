package io.santoku.engine.space;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.Transaction;
import io.santoku.engine.lock.Waiter;
import io.santoku.engine.testing.Concurrently;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ReadViewTest extends ScanFixture {
  private static final long PLENTY = 64 << 20;
  private static final Query EVERYONE = new Query(BY_ID, List.of(), true, List.of(), true, false);

  private final Random random = new Random(1);
  private final Transaction reading = store.newTransaction();
  private final Spaces reader = new Spaces(catalog, reading);

  @AfterEach
  void closeReader() {
    reader.close();
    reading.close();
  }

  /// With few ids the trees are deleted and made again under the view.
  @ParameterizedTest
  @ValueSource(ints = {2, 30, 600})
  void itShowsOneMomentWhateverIsWrittenOrUndoneBetweenItsSteps(int ids) {
    change(random, ids, ids);
    for (int round = 0; round < 12; round++) {
      ReadView view = open(reader, PLENTY);
      Map<Long, Person> then = Map.copyOf(model);
      Runnable disturb =
          () -> {
            view.letGo();
            write(spaces, transaction, random, ids);
          };
      for (int query = 0; query < 15; query++) {
        disturb.run();
        check(reader, anyQuery(random, ids), then.values(), () -> sometimes(random, disturb));
        checkLookups(reader, then, random, ids);
      }
      view.close();
    }
  }

  @Test
  void eachOfSeveralViewsIsOneMomentWhileOtherThreadsWrite() {
    int ids = 300;
    int readers = 2;
    var stillReading = new AtomicInteger(readers);
    change(random, ids, ids);

    Concurrently.run(
        readers + 2,
        thread -> {
          var seeded = new Random(thread);
          try (Transaction own = store.newTransaction();
              var through = new Spaces(catalog, own)) {
            for (int writes = 0; thread >= readers && stillReading.get() > 0; writes++) {
              if (writes < 20_000) {
                write(through, own, seeded, ids);
              }
              LockSupport.parkNanos(1000);
            }
            for (int round = 0; thread < readers && round < 10; round++) {
              readOneMoment(through, seeded, ids);
            }
          } finally {
            stillReading.addAndGet(thread < readers ? -1 : 0);
          }
        });
  }

  @Test
  void aWriterThatIsWaitingGoesBeforeItsNextStep() {
    change(random, 10, 20);
    ReadView view = open(reader, PLENTY);
    Waiter writer = transaction.joinQueue(() -> {});
    declare(transaction);
    assertThat(transaction.tryBegin(writer)).isFalse();
    view.letGo();
    var steps = new AtomicInteger();

    Concurrently.run(
        2,
        thread -> {
          if (thread == 0) {
            scan(reader, EVERYONE).close();
            steps.incrementAndGet();
          } else {
            declare(transaction);
            assertThat(transaction.tryBegin(writer)).isTrue();
            assertThat(steps).hasValue(0);
            transaction.commit();
          }
        });

    view.close();
  }

  @Test
  void whenTooMuchChangesItFailsAndTheWriterDoesNot() {
    change(random, 100, 200);
    ReadView view = open(reader, 4096);
    Scan scan = scan(reader, EVERYONE);
    view.letGo();

    change(random, 100, 200);

    assertAborted(scan, "space 's512' has changed too much since the query began");
    view.close();
    run(() -> check(spaces, EVERYONE, model.values(), () -> {}));
  }

  @Test
  void itFailsWhenItsSpaceIsTruncatedButNotWhenAnotherIs() {
    createSpace(600, "unsigned");
    insert(600, 1);
    change(random, 10, 20);
    ReadView view = open(reader, PLENTY);
    Scan scan = scan(reader, EVERYONE);
    view.letGo();

    replace(SystemSpaces.TRUNCATE, 600, 1);
    assertThat(scan.next()).isNotNull();
    view.letGo();
    replace(SystemSpaces.TRUNCATE, PEOPLE, 1);

    assertAborted(scan, "space 's512' has been truncated, altered or dropped");
    view.close();
  }

  @Test
  void itDoesNotOpenByAnOldSchemaAndLeavesNothingBehindWhenClosed() {
    Schema old = catalog.schema();
    createSpace(600, "unsigned");

    assertThat(ReadView.open(reader, old, List.of(people), PLENTY)).isNull();
    assertThat(reading.isRunning()).isFalse();
    open(reader, PLENTY).close();
    assertThat(reading.isRunning()).isFalse();
    assertThat(catalog.traffic.overlaysAt(TreeTraffic.placeOf(people.tree(BY_ID)))).isNull();
  }

  private ReadView open(Spaces through, long maxBytes) {
    return Objects.requireNonNull(
        ReadView.open(through, catalog.schema(), List.of(people), maxBytes));
  }

  /// The model is guarded by the space's lock, which a view holds when it has just opened.
  private void readOneMoment(Spaces through, Random seeded, int ids) {
    ReadView view = open(through, PLENTY);
    try {
      Map<Long, Person> then = Map.copyOf(model);
      for (int query = 0; query < 8; query++) {
        check(through, anyQuery(seeded, ids), then.values(), () -> sometimes(seeded, view::letGo));
        view.letGo();
        LockSupport.parkNanos(1000);
        checkLookups(through, then, seeded, ids);
      }
    } finally {
      view.close();
    }
  }

  /// A few changes in a transaction of their own, which may be long and may be undone.
  private void write(Spaces through, Transaction own, Random seeded, int ids) {
    declare(own);
    if (seeded.nextBoolean()) {
      own.beginLong();
    } else {
      own.beginWhenFree();
    }
    try {
      boolean isKept = seeded.nextInt(4) != 0;
      Transaction.Savepoint start = own.makeUndoable();
      for (int left = 1 + seeded.nextInt(3); left > 0; left--) {
        change(through, isKept ? model : new HashMap<>(), seeded, ids);
      }
      if (!isKept) {
        own.rollBackTo(start);
      }
    } finally {
      own.commit();
    }
  }

  private void declare(Transaction own) {
    catalog.addLocks(catalog.schema(), PEOPLE, true, own.locks());
  }

  private static void sometimes(Random seeded, Runnable action) {
    if (seeded.nextInt(12) == 0) {
      action.run();
    }
  }

  private static void assertAborted(Scan scan, String reason) {
    assertThatThrownBy(scan::next)
        .hasMessage("The read view is aborted: " + reason)
        .isInstanceOfSatisfying(
            BoxException.class,
            error -> assertThat(error.code()).isEqualTo(ErrorCode.READ_VIEW_ABORTED.number()));
  }
}
