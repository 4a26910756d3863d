package io.santoku.engine.durability;

import static io.santoku.engine.disk.SimulatedDisk.Operation.SYNC;
import static io.santoku.engine.durability.Policies.ALWAYS;
import static io.santoku.engine.durability.Policies.UNLOGGED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.disk.FileHeader;
import io.santoku.engine.disk.SimulatedDisk;
import io.santoku.engine.testing.Concurrently;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/// Turning the log on and off while the store is in use.
class LogSwitchTest {
  private final SimulatedDisk disk = new SimulatedDisk(1);

  @Test
  void turningItOnSavesWhatWasThereAndLogsWhatFollows() throws IOException {
    try (Node node = Node.start(disk, UNLOGGED)) {
      node.set("before", "1");
      assertThat(disk.list()).isEmpty();
      node.switchTo(ALWAYS);
      node.set("after", "2");

      assertThat(Node.stringsOn(disk.afterPowerLoss())).containsOnlyKeys("before", "after");
    }
  }

  @Test
  void turningItOffKeepsWhatWasLoggedAndNoMore() throws IOException {
    try (Node node = Node.start(disk, Policies.logged(SyncMode.NO))) {
      node.set("before", "1");
      node.switchTo(UNLOGGED);
      node.set("after", "2");

      assertThat(Node.stringsOn(disk.afterPowerLoss())).containsOnlyKeys("before");
    }
  }

  @Test
  void powerLostAtAnyStepOfTurningItOnLeavesTheOldDataOrTheNew() throws IOException {
    boolean finished = false;
    for (int operations = 0; !finished; operations++) {
      var doomed = new SimulatedDisk(operations);
      try (Node node = Node.start(doomed, ALWAYS)) {
        node.set("old", "1");
        node.switchTo(UNLOGGED);
        node.set("new", "2");
        doomed.losePowerAfter(operations);
        node.durability.setPolicy(ALWAYS);
        finished = node.durability.settled().handle((_, failure) -> failure == null).join();
      }
      for (int outcome = 0; outcome < 4; outcome++) {
        assertThat(Node.stringsOn(doomed.afterPowerLoss()).keySet())
            .isIn(Set.of("old", "new"), finished ? Set.of("old", "new") : Set.of("old"));
      }
    }
  }

  @Test
  void aLogCountsForNothingUntilItsSnapshotIsFinished() throws IOException {
    var reached = new CompletableFuture<Void>();
    var released = new CompletableFuture<Boolean>();
    disk.failWhen((operation, name) ->
        operation == SYNC
            && name.contains("snapshot")
            && reached.complete(null)
            && released.join());
    try (Node node = Node.start(disk, UNLOGGED)) {
      node.set("before", "1");
      node.durability.setPolicy(ALWAYS);
      long position;
      try {
        Concurrently.await("the snapshot is written", reached::isDone);
        position = node.client.set("during", "2");
        node.awaitSafe(position);

        assertThat(Node.stringsOn(disk.afterKill())).isEmpty();
        assertThat(node.durability.isSynced(position)).isFalse();
      } finally {
        released.complete(false);
      }
      node.durability.sync(position).join();
      assertThat(Node.stringsOn(disk.afterPowerLoss())).containsOnlyKeys("before", "during");
    }
  }

  @Test
  void aLogThatCannotBeTurnedOnRefusesWritesAndKeepsTrying() throws IOException {
    try (Node node = Node.start(disk, UNLOGGED)) {
      node.set("before", "1");
      disk.leaveFree(FileHeader.BYTES + 10);
      node.durability.setPolicy(ALWAYS);
      assertThat(node.awaitWriteFailure()).isEqualTo(SimulatedDisk.FULL);
      assertThatThrownBy(node.durability.settled()::join).hasMessageContaining(SimulatedDisk.FULL);

      disk.repair();
      node.awaitService();
      node.set("after", "2");
      assertThat(Node.stringsOn(disk.afterPowerLoss())).containsOnlyKeys("before", "after");
    }
  }
}
