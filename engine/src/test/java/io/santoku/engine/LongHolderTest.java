package io.santoku.engine;

import static io.santoku.engine.Store.SYSTEM_DATABASE;
import static io.santoku.engine.table.Records.NO_DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.lock.PartitionLocks;
import io.santoku.engine.lock.Waiter;
import io.santoku.engine.testing.Concurrently;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/// Whatever is wrongly held up here hangs, which the time limit turns into a failure.
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LongHolderTest extends StoreFixture {
  private static final int TABLE = lockOfSpace(512);
  private static final int OTHER_TABLE = lockOfSpace(513);
  private static final int KEY = 7;

  @Test
  void spacesShareNoLockWithKeysNorWithTheirNeighbours() {
    List<Integer> spaces = IntStream.range(1000, 1192).mapToObj(id -> lockOfSpace(id)).toList();
    List<Integer> system = IntStream.range(256, 512).mapToObj(id -> lockOfSpace(id)).toList();

    assertThat(spaces).doesNotHaveDuplicates().doesNotContainAnyElementsOf(system);
    assertThat(List.of(spaces, system))
        .allSatisfy(locks ->
            assertThat(locks)
                .allMatch(
                    lock -> lock >= PartitionLocks.PARTITIONS && lock < PartitionLocks.LOCKS));
  }

  @Test
  void theSystemDatabaseIsWrittenWhileEveryKeyIsLocked() {
    try (var holder = store.newTransaction()) {
      holder.locks().addEveryPartition();
      assertThat(holder.tryBegin()).isTrue();
      client.set(SYSTEM_DATABASE, "key", "value", NO_DEADLINE);
      holder.commit();
    }

    assertThat(client.keys(SYSTEM_DATABASE)).containsExactly("key");
  }

  @Test
  void aWaiterGivesBackItsLocksAndItsTurnUntilTheHolderCommits() {
    try (var holder = holdForLong(TABLE)) {
      var isWoken = new AtomicBoolean();
      Waiter waiter = transaction.joinQueue(() -> isWoken.set(true));
      assertThat(tryBegin(waiter, KEY, TABLE)).isFalse();

      assertThat(waiter.hasTurn()).isFalse();
      client.set(client.keyIn(KEY), "by a dynamic transaction");
      Waiter other = transaction.joinQueue(() -> {});
      assertThat(other.hasTurn()).isTrue();
      assertThat(tryBegin(other, KEY, OTHER_TABLE)).isTrue();
      transaction.commit();
      holdForLongAndCommit(OTHER_TABLE);
      assertThat(isWoken).isFalse();

      holder.commit();
      assertThat(isWoken).isTrue();
      assertThat(tryBegin(waiter, KEY, TABLE)).isTrue();
      transaction.commit();
    }
  }

  @Test
  void aWaiterGivesBackWhatItGatheredBeforeALockWasTakenForLong() {
    Waiter waiter = transaction.joinQueue(() -> {});
    try (var brief = store.newTransaction()) {
      assertThat(brief.tryBeginOn(OTHER_TABLE)).isTrue();
      assertThat(tryBegin(waiter, KEY, OTHER_TABLE, TABLE)).isFalse();
      try (var holder = holdForLong(TABLE)) {
        brief.commit();
        assertThat(brief.tryBeginOn(KEY)).isFalse();

        assertThat(tryBegin(waiter, KEY, OTHER_TABLE, TABLE)).isFalse();
        assertThat(List.of(KEY, OTHER_TABLE))
            .allSatisfy(lock -> {
              assertThat(brief.tryBeginOn(lock)).isTrue();
              brief.commit();
            });
        transaction.leaveQueue(waiter);
        holder.commit();
      }
    }
    client.set("key", "nobody has kept the turn");
  }

  @Test
  void thoseThatSteppedAsideComeBackInOrderAndAheadOfLaterOnes() {
    var waiters = new ArrayList<Waiter>();
    try (var holder = holdForLong(TABLE)) {
      for (int i = 0; i < 3; i++) {
        waiters.add(transaction.joinQueue(() -> {}));
        assertThat(tryBegin(waiters.getLast(), TABLE)).isFalse();
      }
      transaction.beginDynamic();
      waiters.add(transaction.joinQueue(() -> {}));
      holder.commit();
      transaction.commit();
    }

    for (Waiter waiter : List.copyOf(waiters)) {
      assertThat(waiters).filteredOn(Waiter::hasTurn).containsExactly(waiter);
      assertThat(tryBegin(waiter, TABLE)).isTrue();
      transaction.commit();
      waiters.remove(waiter);
    }
  }

  @Test
  void longHoldersCannotStarveAWaiterByTakingItsLocksInTurn() {
    Waiter wide = transaction.joinQueue(() -> {});
    try (var first = holdForLong(TABLE);
        var second = holdForLong(OTHER_TABLE)) {
      assertThat(tryBegin(wide, TABLE, OTHER_TABLE)).isFalse();
      first.commit();
      assertThat(tryBegin(wide, TABLE, OTHER_TABLE)).isFalse();
      Thread later = startAndAwaitParking(_ -> holdForLongAndCommit(TABLE));

      second.commit();
      assertThat(later.isAlive()).isTrue();
      assertThat(tryBegin(wide, TABLE, OTHER_TABLE)).isTrue();
      transaction.commit();
      Threads.joinUninterruptibly(later);
    }
  }

  @Test
  void whoeverNeedsEveryLockWaitsAsideToo() {
    var hasBegun = new CountDownLatch(1);
    try (var holder = holdForLong(TABLE)) {
      Thread snapshot =
          startAndAwaitParking(own -> {
            own.beginExclusive();
            hasBegun.countDown();
            own.commit();
          });

      client.set("key", "value");
      client.flush(0);
      holdForLongAndCommit(OTHER_TABLE);
      assertThat(hasBegun.getCount()).isOne();

      holder.commit();
      Threads.joinUninterruptibly(snapshot);
      assertThat(hasBegun.getCount()).isZero();
    }
  }

  @Test
  void compactionGoesRoundALockThatIsHeldForLong() {
    client.set(SYSTEM_DATABASE, "key", "value", NO_DEADLINE);
    try (var holder = holdForLong(Partitions.lockOf(SYSTEM_DATABASE, 0))) {
      CompactionWalk walk = keeper.compactionWalk();
      while (walk.step()) {}

      assertThat(walk.isDone()).isTrue();
      holder.commit();
    }
  }

  @Test
  void everyWayToBeginExcludesTheOthersAndNoneIsForgotten() {
    int threads = 5;
    int rounds = 600;
    int[] locks = {TABLE, OTHER_TABLE, KEY};
    var counts = new int[locks.length];
    var expected = new int[threads][locks.length];

    Concurrently.run(
        threads,
        thread -> {
          var random = new Random(thread);
          try (var own = store.newTransaction()) {
            for (int round = 0; round < rounds; round++) {
              int[] chosen = random.ints(2, 0, locks.length).toArray();
              IntStream.of(chosen).forEach(i -> own.locks().add(locks[i]));
              switch (random.nextInt(8)) {
                case 0 -> own.beginExclusive();
                case 1, 2, 3 -> own.beginWhenFree();
                default -> own.beginLong();
              }
              for (int i : chosen) {
                int before = counts[i];
                LockSupport.parkNanos(1000);
                counts[i] = before + 1;
                expected[thread][i]++;
              }
              own.commit();
            }
          }
        });

    for (int i = 0; i < locks.length; i++) {
      int lock = i;
      assertThat(counts[i])
          .isEqualTo(IntStream.range(0, threads).map(t -> expected[t][lock]).sum());
    }
  }

  private static int lockOfSpace(int id) {
    return Partitions.lockOf(SYSTEM_DATABASE, Partitions.ofOwner(id));
  }

  private Transaction holdForLong(int lock) {
    Transaction holder = store.newTransaction();
    holder.locks().add(lock);
    holder.beginLong();
    return holder;
  }

  private void holdForLongAndCommit(int lock) {
    try (var holder = holdForLong(lock)) {
      holder.commit();
    }
  }

  private boolean tryBegin(Waiter waiter, int... locks) {
    IntStream.of(locks).forEach(transaction.locks()::add);
    return transaction.tryBegin(waiter);
  }

  private Thread startAndAwaitParking(Consumer<Transaction> work) {
    Thread thread =
        Thread.ofPlatform()
            .daemon()
            .start(() -> {
              try (var own = store.newTransaction()) {
                work.accept(own);
              }
            });
    Concurrently.await("the thread waits", () -> thread.getState() == Thread.State.WAITING);
    return thread;
  }
}
