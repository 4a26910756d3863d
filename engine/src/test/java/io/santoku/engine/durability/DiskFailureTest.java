package io.santoku.engine.durability;

import static io.santoku.engine.disk.SimulatedDisk.Operation.SYNC;
import static io.santoku.engine.durability.Policies.ALWAYS;
import static io.santoku.engine.durability.Policies.EVERYSEC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.disk.SimulatedDisk;
import io.santoku.engine.testing.Concurrently;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class DiskFailureTest {
  private final SimulatedDisk disk = new SimulatedDisk(1);

  @ParameterizedTest
  @EnumSource
  void aFullDiskHoldsRepliesUntilSpaceReturns(SyncMode mode) throws IOException {
    try (Node node = Node.start(disk, Policies.logged(mode))) {
      node.set("before", "1");
      disk.leaveFree(10);
      CompletableFuture<Void> write = node.whenSafe(node.client.set("held", "2"));
      CompletableFuture<Void> read = node.whenSafe(node.client.run(() -> node.client.find("held")));

      assertThat(node.awaitWriteFailure()).isEqualTo(SimulatedDisk.FULL);
      assertThat(write).isNotDone();
      assertThat(read).isNotDone();
      assertThat(Node.stringsOn(disk.afterKill())).containsOnlyKeys("before");

      disk.repair();
      write.join();
      read.join();
      node.awaitService();
      node.set("after", "3");
      assertThat(Node.stringsOn(disk.afterKill())).containsOnlyKeys("before", "held", "after");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1_000_000, 1_100_000, 2_200_000})
  void aRecordInPiecesCarriesOnFromWhereTheDiskFilled(int freeBytes) throws IOException {
    String value = "0123456".repeat(350_000);
    try (Node node = Node.start(disk, ALWAYS)) {
      disk.leaveFree(freeBytes);
      CompletableFuture<Void> write = node.whenSafe(node.client.set("large", value));
      node.awaitWriteFailure();
      assertThat(Node.stringsOn(disk.afterKill())).isEmpty();

      disk.repair();
      write.join();
      assertThat(Node.stringsOn(disk.afterPowerLoss())).isEqualTo(Map.of("large", value));
    }
  }

  @Test
  void whileTheLogCannotBeWrittenExpiredKeysAreHiddenAndNotDeleted() throws IOException {
    try (Node node = Node.start(disk, ALWAYS)) {
      node.client.fill("brief", 200, "value", node.clock.millis() + 1000);
      node.set("lasting", "value");
      disk.leaveFree(0);
      var _ = node.whenSafe(node.client.set(1, "held", "value", node.clock.millis() * 2));
      node.awaitWriteFailure();
      node.clock.advance(Duration.ofMinutes(1));

      long position =
          node.client.run(() -> {
            assertThat(node.client.find("brief0").exists()).isFalse();
            assertThat(node.client.databases.randomKey(0)).hasToString("lasting");
          });
      assertThat(node.store.keyCount()).isEqualTo(202);
      assertThat(node.whenSafe(position)).isDone();

      disk.repair();
      Concurrently.await("the keys expire", () -> node.store.keyCount() == 2);
    }
  }

  @Test
  void aFailedSyncIsMadeGoodByASnapshotAndNotByAnotherSync() throws IOException {
    String value = "x".repeat(5000);
    try (Node node = Node.start(disk, ALWAYS)) {
      node.set("before", "1");
      var failed = new AtomicBoolean();
      disk.failWhen((operation, _) -> operation == SYNC && !failed.getAndSet(true));
      node.set("during", value);
      node.awaitService();
      node.set("after", "3");

      assertThat(failed).isTrue();
      assertThat(Node.stringsOn(disk.afterPowerLoss()))
          .isEqualTo(Map.of("before", "1", "during", value, "after", "3"));
    }
  }

  @Test
  void whileSyncsFailNothingIsAcknowledged() throws IOException {
    try (Node node = Node.start(disk, ALWAYS)) {
      disk.failWhen((operation, _) -> operation == SYNC);
      CompletableFuture<Void> write = node.whenSafe(node.client.set("held", "1"));
      node.awaitWriteFailure();
      assertThatThrownBy(node::snapshot).hasMessageContaining(SimulatedDisk.BROKEN);

      assertThat(node.store.writeFailure()).isEqualTo(SimulatedDisk.BROKEN);
      assertThat(write).isNotDone();

      disk.repair();
      write.join();
      assertThat(Node.stringsOn(disk.afterPowerLoss())).containsOnlyKeys("held");
    }
  }

  @Test
  void aRestartDoesNotTrustWhatAFailedSyncLeftInTheKernelsCache() throws IOException {
    try (Node node = Node.start(disk, ALWAYS)) {
      node.set("before", "1");
      disk.failWhen((operation, _) -> operation == SYNC);
      var _ = node.whenSafe(node.client.set("cached", "x".repeat(1_500_000)));
      node.awaitWriteFailure();
    }
    disk.repair();
    try (Node node = Node.start(disk, ALWAYS)) {
      node.set("after", "2");
      assertThat(node.strings()).containsOnlyKeys("before", "cached", "after");
      assertThat(Node.stringsOn(disk.afterPowerLoss())).isEqualTo(node.strings());
    }
  }

  @Test
  void aShutdownAfterAFailedRepairSavesWhatTheLogLost() throws IOException {
    try (Node node = Node.start(disk, EVERYSEC)) {
      breakTheLogAndFailToRepairIt(node);
      disk.repair();
      node.stop(false);
    }
    assertThat(Node.stringsOn(disk.afterPowerLoss())).containsOnlyKeys("acknowledged");
  }

  @Test
  void aShutdownThatCannotSaveWhatTheLogLostSaysSo() throws IOException {
    try (Node node = Node.start(disk, EVERYSEC)) {
      breakTheLogAndFailToRepairIt(node);
      assertThatIOException().isThrownBy(() -> node.stop(false)).withMessage(SimulatedDisk.BROKEN);
    }
  }

  @Test
  void aShutdownOnAFullDiskAcknowledgesNothing() throws IOException {
    try (Node node = Node.start(disk, ALWAYS)) {
      disk.leaveFree(0);
      CompletableFuture<Void> write = node.whenSafe(node.client.set("held", "1"));

      assertThatIOException().isThrownBy(() -> node.stop(false)).withMessage(SimulatedDisk.FULL);
      assertThat(write).isNotDone();
    }
  }

  @Test
  void aFailedSnapshotLeavesNoFileAndDoesNotStopALoggedStore() throws IOException {
    try (Node node = Node.start(disk, ALWAYS)) {
      node.set("before", "1");
      disk.failWhen((operation, name) -> operation == SYNC && name.contains("snapshot"));
      assertThatThrownBy(node::snapshot).hasMessageContaining(SimulatedDisk.BROKEN);

      assertThat(node.durability.status().snapshotFailure()).isEqualTo(SimulatedDisk.BROKEN);
      assertThat(node.store.writeFailure()).isNull();
      assertThat(disk.list()).noneMatch(name -> name.contains("snapshot"));
      node.set("after", "2");
      assertThat(Node.stringsOn(disk.afterPowerLoss())).containsOnlyKeys("before", "after");
    }
  }

  @Test
  void aStoreThatReliesOnSnapshotsRefusesWritesWhileTheyFail() throws IOException {
    var rules = List.of(new DurabilityPolicy.SaveRule(3600, 1));
    try (Node node =
        Node.start(disk, new DurabilityPolicy(false, SyncMode.NO, rules, 0, 0, 2, true))) {
      node.set("key", "1");
      disk.leaveFree(0);
      assertThatThrownBy(node::snapshot).hasMessageContaining(SimulatedDisk.FULL);
      assertThat(node.store.writeFailure()).isEqualTo(SimulatedDisk.FULL);

      disk.repair();
      node.awaitService();
      assertThat(Node.stringsOn(disk.afterPowerLoss())).containsOnlyKeys("key");
    }
  }

  /// The repair gets as far as starting its new log, which then has nothing left to sync.
  private void breakTheLogAndFailToRepairIt(Node node) {
    var logFailed = new AtomicBoolean();
    disk.failWhen((operation, name) ->
        operation == SYNC && (name.contains("snapshot") || !logFailed.getAndSet(true)));
    long position = node.client.set("acknowledged", "x".repeat(5000));
    node.awaitSafe(position);
    var _ = node.durability.sync(position);
    node.awaitWriteFailure();
    assertThatThrownBy(node::snapshot).hasMessageContaining(SimulatedDisk.BROKEN);
  }
}
