package io.santoku.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.santoku.engine.lock.Waiter;
import io.santoku.engine.testing.Concurrently;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LockingTest extends StoreFixture {
  @Test
  void aDeclaredTransactionTakesAllItsLocksOrNone() {
    try (var holder = store.newTransaction()) {
      assertThat(holder.tryBeginOn(2)).isTrue();
      transaction.locks().add(1);
      transaction.locks().add(2);
      assertThat(transaction.tryBegin()).isFalse();
      assertThat(admitsNewcomer(1)).isTrue();

      holder.commit();
      assertThat(transaction.tryBegin()).isTrue();
      assertThat(admitsNewcomer(1)).isFalse();
      transaction.commit();
    }
  }

  @Test
  void aDeclaredTransactionCannotReachAnUndeclaredKey() {
    assertThat(transaction.tryBeginOn(1)).isTrue();
    assertThatIllegalStateException().isThrownBy(() -> client.find(client.keyIn(2)));
    transaction.commit();
  }

  @Test
  void aDynamicTransactionHoldsUpOnlyThePartitionsThatItTouched() {
    client.run(() -> {
      client.find(client.keyIn(1));
      assertThat(admitsNewcomer(1)).isFalse();
      assertThat(admitsNewcomer(2)).isTrue();
    });
    assertThat(admitsNewcomer(1)).isTrue();
  }

  @Test
  void turnsComeInOrderOfArrivalEachWithAWakeUp() {
    var woken = new ArrayList<Integer>();
    transaction.beginDynamic();
    List<Waiter> waiters =
        IntStream.range(0, 4).mapToObj(i -> transaction.joinQueue(() -> woken.add(i))).toList();
    assertThat(waiters).noneMatch(Waiter::hasTurn);
    transaction.commit();
    assertThat(woken).as("each may try without a turn").containsExactly(0, 1, 2, 3);

    for (int i = 0; i < waiters.size(); i++) {
      assertThat(woken).contains(i);
      assertThat(waiters.get(i).hasTurn()).isTrue();
      assertThat(waiters.subList(i + 1, waiters.size())).noneMatch(Waiter::hasTurn);
      woken.clear();
      transaction.leaveQueue(waiters.get(i));
    }
  }

  @Test
  void aWideTransactionCannotBeStarvedByNewcomers() {
    Waiter wide = gatherAllBelow(100);
    assertThat(admitsNewcomer(99)).isFalse();
    assertThat(admitsNewcomer(100)).isFalse();

    transaction.locks().addEveryPartition();
    assertThat(transaction.tryBegin(wide)).isTrue();
    transaction.commit();
    assertThat(admitsNewcomer(100)).isTrue();
  }

  @Test
  void aWaiterThatLeavesFreesWhatItHeldAndAwaited() {
    transaction.leaveQueue(gatherAllBelow(100));
    assertThat(IntStream.rangeClosed(0, 100)).allMatch(this::admitsNewcomer);
  }

  @Test
  void allKindsOfTransactionExcludeEachOtherWithoutDeadlockInAnyLockOrder() {
    int threads = 4;
    int rounds = 1000;
    List<String> keys = IntStream.range(0, 3).mapToObj(client::keyIn).toList();
    keys.forEach(key -> client.set(key, "0"));

    Concurrently.run(
        threads,
        thread -> {
          var random = new Random(thread);
          var order = new ArrayList<>(keys);
          try (var own = new Client(store)) {
            for (int round = 0; round < rounds; round++) {
              Collections.shuffle(order, random);
              if (random.nextInt(4) == 0) {
                own.transaction.beginDynamic();
              } else {
                beginDeclared(own, order, random.nextInt(20) == 0);
              }
              try {
                order.forEach(key ->
                    own.set(
                        key,
                        Integer.toString(1 + Integer.parseInt(own.find(key).value().toString()))));
              } finally {
                own.transaction.commit();
              }
            }
          }
        });

    assertThat(client.data().values())
        .hasSize(3)
        .allMatch(stored -> Integer.parseInt((String) stored.value()) == threads * rounds);
  }

  /// As an event loop does it: without a turn it tries only when woken, so a lost wake-up hangs.
  private static void beginDeclared(Client own, List<String> keys, boolean wide) {
    Transaction declared = own.transaction;
    Runnable declare =
        () -> {
          keys.forEach(key -> declared.locks().addKey(own.hash(key)));
          if (wide) {
            declared.locks().addEveryPartition();
          }
        };
    declare.run();
    if (declared.tryBegin()) {
      return;
    }
    var wakeUps = new Semaphore(0);
    Waiter waiter = declared.joinQueue(wakeUps::release);
    while (!declared.tryBegin(waiter)) {
      if (waiter.hasTurn()) {
        LockSupport.parkNanos(10_000);
      } else {
        wakeUps.acquireUninterruptibly();
      }
      declare.run();
    }
  }

  /// A waiter for every partition that was stopped at `busy`, which has since been released.
  private Waiter gatherAllBelow(int busy) {
    try (var holder = store.newTransaction()) {
      assertThat(holder.tryBeginOn(busy)).isTrue();
      Waiter waiter = transaction.joinQueue(() -> {});
      transaction.locks().addEveryPartition();
      assertThat(transaction.tryBegin(waiter)).isFalse();
      holder.commit();
      return waiter;
    }
  }

  private boolean admitsNewcomer(int partition) {
    try (var newcomer = store.newTransaction()) {
      boolean admitted = newcomer.tryBeginOn(partition);
      if (admitted) {
        newcomer.commit();
      }
      return admitted;
    }
  }
}
