package io.santoku.engine.durability;

import static io.santoku.engine.durability.Policies.ALWAYS;
import static io.santoku.engine.durability.Policies.EVERYSEC;
import static io.santoku.engine.table.Records.NO_DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.santoku.engine.ManualClock;
import io.santoku.engine.RandomChanges;
import io.santoku.engine.disk.DataFile;
import io.santoku.engine.disk.LocalDisk;
import io.santoku.engine.disk.SimulatedDisk;
import io.santoku.engine.effect.Cause;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Starting from sound files.
class RecoveryTest {
  private final SimulatedDisk disk = new SimulatedDisk(1);
  private final Random random = new Random(1);

  @Test
  void parallelReplayKeepsItsOrderAroundBarriers() throws IOException {
    try (Node node = Node.start(disk, EVERYSEC)) {
      var barriers = new RandomChanges(node.client, random);
      for (int round = 0; round < 8; round++) {
        // Enough plain writes for the lanes to take over, the last on keys that barriers use.
        node.client.fill("key", 2500, "round" + round, NO_DEADLINE);
        for (int length = 0; length < 80; length += 7) {
          node.client.set(round % 3, "k".repeat(length), "plain" + round, NO_DEADLINE);
        }
        barriers.expect(node.client.data());
        barriers.make(150);
      }
      node.stop(false);
      assertThat(Node.dataOn(disk)).isEqualTo(barriers.expected());
    }
  }

  @Test
  void aSnapshotTakenDuringWritesJoinsUpWithItsLog() throws IOException {
    try (Node node = Node.start(disk, EVERYSEC)) {
      var changes = new RandomChanges(node.client, random);
      for (int round = 0; round < 5; round++) {
        node.client.fill("key", 2000, "round" + round, NO_DEADLINE);
        node.client.set("large", Integer.toString(round).repeat(1_500_000));
        changes.expect(node.client.data());
        CompletableFuture<Void> snapshot = node.durability.snapshot();
        for (int i = 0; i < 5000 && !snapshot.isDone(); i++) {
          changes.make(1);
        }
        snapshot.join();
        node.awaitSafe(node.client.run(node.client::data));

        assertThat(Node.dataOn(disk.afterKill())).isEqualTo(changes.expected());
      }
    }
  }

  @Test
  void aKeyThatLooksExpiredIsKeptForALaterPersist() throws IOException {
    try (Node node = Node.start(disk, ALWAYS)) {
      long deadline = node.clock.millis() + 1000;
      node.client.set(0, "from the snapshot", "value", deadline);
      node.snapshot();
      node.client.set(0, "from the log", "value", deadline);
      node.client.set(0, "left to expire", "value", deadline);
      node.client.run(() -> {
        node.client.find("from the snapshot").setDeadline(NO_DEADLINE, Cause.EXPIRE);
        node.client.find("from the log").setDeadline(NO_DEADLINE, Cause.EXPIRE);
      });
    }
    var later = new ManualClock();
    later.advance(Duration.ofDays(1));
    try (Node node = new Node(disk, ALWAYS, later).recover(false)) {
      assertThat(node.strings()).containsOnlyKeys("from the snapshot", "from the log");
    }
  }

  @Test
  void restartsWithoutWritesLeaveNoTrailOfEmptyLogs() throws IOException {
    for (int restart = 0; restart < 3; restart++) {
      assertThat(Node.dataOn(disk)).isEmpty();
    }
    assertThat(disk.list()).containsExactly(DataFile.log(3).name());
  }

  @Test
  void aSecondServerIsKeptOutOfADirectoryUntilTheFirstStops(@TempDir Path directory)
      throws IOException {
    try (Node first = Node.start(new LocalDisk(directory), ALWAYS)) {
      assertThatIOException()
          .isThrownBy(() -> Node.dataOn(new LocalDisk(directory)))
          .withMessageContainingAll(directory.toString(), "in use by another server");
      first.set("key", "value");
    }
    assertThat(Node.stringsOn(new LocalDisk(directory))).isEqualTo(Map.of("key", "value"));
  }
}
