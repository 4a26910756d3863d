package io.santoku.engine.durability;

import static io.santoku.engine.durability.Policies.ALWAYS;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.disk.SimulatedDisk;
import io.santoku.engine.testing.Concurrently;
import java.io.IOException;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Under `always`, with transactions and snapshots going on. No start here is forced. The seed
/// fixes the faults, though not the order in which threads meet them.
class PowerLossTest {
  private static final int LIVES = Integer.getInteger("power.losses", 40);

  private final Ledger ledger = new Ledger();

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void everyAcknowledgedTransactionSurvivesAndNoneIsPartial(long seed) throws IOException {
    liveAndDie(seed, 0);
  }

  @ParameterizedTest
  @ValueSource(longs = {4, 5})
  void theSameHoldsOnADiskWhoseOperationsFailAtRandom(long seed) throws IOException {
    liveAndDie(seed, 0.01);
  }

  private void liveAndDie(long seed, double failureRate) throws IOException {
    var random = new Random(seed);
    var disk = new SimulatedDisk(seed);
    for (int life = 0; life < LIVES; life++) {
      try (Node node = Node.start(disk, ALWAYS)) {
        ledger.verify(node, "seed " + seed + ", life " + life);
        var faults = new Random(random.nextLong());
        disk.failWhen((_, _) -> {
          // A disk that takes time lets the threads overtake each other.
          LockSupport.parkNanos(faults.nextInt(200_000));
          return faults.nextDouble() < failureRate;
        });
        disk.losePowerAfter(random.nextInt(90));
        workUntilPowerIsLost(node, disk);
      }
      disk = disk.afterPowerLoss();
      while (random.nextBoolean()) {
        disk = losePowerDuringRecovery(disk, random.nextInt(12));
      }
    }
    assertThat(ledger.acknowledged()).isPositive();
  }

  private void workUntilPowerIsLost(Node node, SimulatedDisk disk) {
    Concurrently.run(
        Ledger.WRITERS + 1,
        thread -> {
          if (thread < Ledger.WRITERS) {
            ledger.write(node, thread, () -> !disk.hasPower());
          }
          while (disk.hasPower()) {
            CompletableFuture<Void> snapshot = node.durability.snapshot();
            Concurrently.await("the snapshot ends", snapshot::isDone);
          }
        });
  }

  private static SimulatedDisk losePowerDuringRecovery(SimulatedDisk disk, int operations) {
    disk.losePowerAfter(operations);
    try {
      Node.start(disk, ALWAYS).close();
    } catch (IOException failure) {
      assertThat(failure).hasMessageContaining("The power is off");
    }
    return disk.afterPowerLoss();
  }
}
