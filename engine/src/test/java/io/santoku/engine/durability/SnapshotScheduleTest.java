package io.santoku.engine.durability;

import static io.santoku.engine.durability.Policies.ALWAYS;
import static io.santoku.engine.durability.Policies.UNLOGGED;
import static io.santoku.engine.table.Records.NO_DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.disk.DataFile;
import io.santoku.engine.disk.SimulatedDisk;
import io.santoku.engine.durability.DurabilityPolicy.SaveRule;
import io.santoku.engine.testing.Concurrently;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/// When snapshots are taken, and how long files are kept.
class SnapshotScheduleTest {
  private static final DurabilityPolicy BY_RULE =
      new DurabilityPolicy(false, SyncMode.NO, List.of(new SaveRule(60, 10)), 0, 0, 2, true);
  private static final DurabilityPolicy BY_GROWTH =
      new DurabilityPolicy(true, SyncMode.NO, List.of(), 100, 10_000, 2, true);

  private final SimulatedDisk disk = new SimulatedDisk(1);

  @Test
  void aSaveRuleNeedsBothItsTimeAndItsChanges() {
    assertThat(BY_RULE.wantsSnapshot(59, 10, 0, 0)).isFalse();
    assertThat(BY_RULE.wantsSnapshot(60, 9, 0, 0)).isFalse();
    assertThat(BY_RULE.wantsSnapshot(60, 10, 0, 0)).isTrue();
  }

  @Test
  void aLogMustOutgrowBothTheMinimumAndTheLastSnapshot() {
    assertThat(BY_GROWTH.wantsSnapshot(0, 1, 10_000, 0)).isFalse();
    assertThat(BY_GROWTH.wantsSnapshot(0, 1, 20_000, 20_000)).isFalse();
    assertThat(BY_GROWTH.wantsSnapshot(0, 1, 20_001, 20_000)).isTrue();
  }

  @Test
  void aSaveRuleTakesASnapshotWhenItsTimeHasPassed() throws IOException {
    try (Node node = Node.start(disk, BY_RULE)) {
      node.client.fill("key", 10, "value", NO_DEADLINE);
      node.clock.advance(Duration.ofSeconds(60));
      awaitFirstSnapshot(node);

      assertThat(node.durability.status().changesSinceSnapshot()).isZero();
      assertThat(node.durability.status().lastSnapshotMillis()).isEqualTo(node.clock.millis());
      assertThat(Node.dataOn(disk.afterPowerLoss())).hasSize(10);
    }
  }

  @Test
  void aGrowingLogLeadsToASnapshot() throws IOException {
    try (Node node = Node.start(disk, BY_GROWTH)) {
      node.set("key", "x".repeat(20_000));
      awaitFirstSnapshot(node);

      assertThat(node.durability.status().logBytes()).isLessThan(100);
      assertThat(Node.stringsOn(disk.afterPowerLoss())).containsOnlyKeys("key");
    }
  }

  @Test
  void aShutdownSavesOnlyIfAskedAndSomethingHasChanged() throws IOException {
    for (boolean save : new boolean[] {true, false}) {
      try (Node node = Node.start(disk, UNLOGGED)) {
        node.set(save ? "saved" : "dropped", "value");
        node.stop(save);
      }
    }
    try (Node node = Node.start(disk, UNLOGGED)) {
      assertThat(node.strings()).containsOnlyKeys("saved");
      node.stop(true);
    }
    assertThat(disk.list()).containsExactly(DataFile.snapshot(1).name());
  }

  @Test
  void twoSnapshotsAreKeptWithTheLogsSinceTheOlder() throws IOException {
    try (Node node = Node.start(disk, ALWAYS)) {
      for (int round = 0; round < 4; round++) {
        node.set("key", "round" + round);
        node.snapshot();
      }
    }
    assertThat(disk.list())
        .containsExactlyInAnyOrder(
            DataFile.snapshot(4).name(),
            DataFile.log(4).name(),
            DataFile.snapshot(5).name(),
            DataFile.log(5).name());
  }

  private static void awaitFirstSnapshot(Node node) {
    Concurrently.await("a snapshot", () -> node.durability.status().snapshotsTaken() == 1);
  }
}
