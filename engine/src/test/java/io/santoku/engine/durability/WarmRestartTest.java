package io.santoku.engine.durability;

import static io.santoku.engine.durability.Policies.ALWAYS;
import static io.santoku.engine.durability.Policies.UNLOGGED;
import static io.santoku.engine.table.Records.NO_DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.santoku.engine.Model;
import io.santoku.engine.RandomChanges;
import io.santoku.engine.disk.DataFile;
import io.santoku.engine.disk.Listing;
import io.santoku.engine.disk.SimulatedDisk;
import io.santoku.engine.disk.SimulatedDisk.Operation;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The cache file, and starts at which a database's durability has changed.
class WarmRestartTest {
  private static final int CACHE = 1;

  private final SimulatedDisk disk = new SimulatedDisk(1);

  static List<DurabilityPolicy> policies() {
    return List.of(ALWAYS, UNLOGGED);
  }

  @ParameterizedTest
  @MethodSource("policies")
  void theCacheComesBackAfterAShutdownButNotAfterACrash(DurabilityPolicy policy)
      throws IOException {
    writeAndStop(policy, CACHE);

    try (Node node = Node.start(disk, policy, CACHE)) {
      assertThat(node.strings()).containsOnlyKeys("durable", "cached");
      assertThat(keysOn(disk.afterPowerLoss(), policy, CACHE)).containsOnly("durable");
    }
    assertThat(keysOn(disk, policy, CACHE)).containsOnly("durable", "cached");
  }

  @Test
  void aShutdownThatSavesNothingLeavesItCold() throws IOException {
    writeAndStop(ALWAYS, CACHE);

    Node.start(disk, ALWAYS, CACHE).stop(ShutdownMode.SAVE_NOTHING);

    assertThat(keysOn(disk, ALWAYS, CACHE)).containsOnly("durable");
  }

  @Test
  void damageAnywhereInTheFileCostsTheWholeCacheAndNothingElse() throws IOException {
    writeAndStop(ALWAYS, CACHE);
    DataFile file = Listing.of(disk).caches().getFirst();

    for (int offset = 0; offset < disk.size(file); offset += 5) {
      SimulatedDisk damaged = disk.afterKill();
      damaged.flipBit(file, offset);

      assertThat(keysOn(damaged, ALWAYS, CACHE)).containsOnly("durable");
      assertThat(Listing.of(damaged).caches()).isEmpty();
    }
  }

  @Test
  void aFileThatCannotBeWrittenDoesNotFailTheShutdown() throws IOException {
    Node node = Node.start(disk, UNLOGGED, CACHE);
    node.client.set(CACHE, "cached", "v", NO_DEADLINE);
    disk.leaveFree(60);

    node.stop(ShutdownMode.SAVE_CACHE);

    assertThat(disk.list()).isEmpty();
  }

  @Test
  void aFileThatCannotBeRemovedStopsTheStart() throws IOException {
    writeAndStop(UNLOGGED, CACHE);
    disk.failWhen((operation, _) -> operation == Operation.DELETE);

    assertThatIOException()
        .isThrownBy(() -> Node.start(disk, UNLOGGED, CACHE))
        .withMessageContaining("Cannot remove the cache file");
  }

  @Test
  void aFileFromBeforeAnotherRunIsNotLoaded() throws IOException {
    writeAndStop(ALWAYS, CACHE);
    String name = Listing.of(disk).caches().getFirst().name();
    disk.rename(name, "aside");
    Node.start(disk, ALWAYS, CACHE).close();
    disk.rename("aside", name);

    assertThat(keysOn(disk, ALWAYS, CACHE)).containsOnly("durable");
  }

  @Test
  void aFileBesideAnEarlierCopyOfTheLogIsNotLoaded() throws IOException {
    int earlierSize;
    try (Node node = Node.start(disk, ALWAYS, CACHE)) {
      node.set("durable", "v");
      earlierSize = disk.size(DataFile.log(1));
      node.set("later", "v");
      node.client.set(CACHE, "cached", "v", NO_DEADLINE);
    }
    disk.edit(DataFile.log(1), bytes -> Arrays.copyOf(bytes, earlierSize));

    assertThat(keysOn(disk, ALWAYS, CACHE)).containsOnly("durable");
  }

  @ParameterizedTest
  @MethodSource("policies")
  void aDatabaseThatStopsBeingDurableIsKeptUntilTheNextCrash(DurabilityPolicy policy)
      throws IOException {
    writeAndStop(policy);

    try (Node node = Node.start(disk, policy, CACHE)) {
      assertThat(node.strings()).containsOnlyKeys("durable", "cached");
      assertThat(keysOn(disk.afterPowerLoss(), policy, CACHE)).containsOnly("durable");
      assertThat(keysOn(disk.afterPowerLoss(), policy)).containsOnly("durable");
    }
    assertThat(keysOn(disk, policy, CACHE)).containsOnly("durable", "cached");
  }

  @Test
  void fallingBackOnAnOlderSnapshotDoesNotBringItBack() throws IOException {
    writeAndStop(UNLOGGED);
    Node.start(disk, UNLOGGED, CACHE).stop(ShutdownMode.SAVE_NOTHING);
    disk.flipBit(Listing.of(disk).snapshots().getLast(), 90);

    assertThat(keysOn(disk, UNLOGGED, CACHE)).containsOnly("durable");
  }

  @Test
  void aLogWithSwapsAndMovesIsReplayedUnderAnotherSetting() throws IOException {
    Map<Model.Key, Model.Stored> expected = Map.of();
    var random = new Random(1);
    for (int run = 0; run < 12; run++) {
      Integer[] nonDurable =
          IntStream.range(0, 3).filter(_ -> random.nextInt(3) == 0).boxed().toArray(Integer[]::new);
      try (Node node = Node.start(disk, ALWAYS, nonDurable)) {
        assertThat(node.client.data()).isEqualTo(expected);
        var changes = new RandomChanges(node.client, random);
        changes.expect(expected);
        changes.make(400);
        expected = changes.expected();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {20, 90})
  void aDatabaseThatBecomesDurableIsSafeAtOnce(int damagedOffset) throws IOException {
    writeAndStop(ALWAYS, CACHE);

    try (var _ = Node.start(disk, ALWAYS)) {
      assertThat(keysOn(disk.afterPowerLoss(), ALWAYS)).containsOnly("durable", "cached");
      SimulatedDisk damaged = disk.afterKill();
      damaged.flipBit(Listing.of(damaged).snapshots().getLast(), damagedOffset);
      assertThatIOException()
          .isThrownBy(() -> Node.start(damaged, ALWAYS))
          .withMessageContaining("force-recovery");
    }
  }

  @Test
  void aLossOfPowerAtAnyStepOfThatStartLosesNothing() throws IOException {
    writeAndStop(ALWAYS, CACHE);

    boolean started = false;
    for (int steps = 0; !started; steps++) {
      SimulatedDisk failing = disk.afterKill();
      failing.losePowerAfter(steps);
      try (var _ = Node.start(failing, ALWAYS)) {
        started = failing.hasPower();
      } catch (IOException powerless) {
        assertThat(failing.hasPower()).isFalse();
      }
      assertThat(keysOn(failing.afterPowerLoss(), ALWAYS))
          .as("after %d steps", steps)
          .containsOnly("durable", "cached");
    }
  }

  @Test
  void aServerThatWritesNothingUnaskedStillLoadsAndRemovesTheFile() throws IOException {
    try (Node node = Node.start(disk, UNLOGGED, CACHE)) {
      node.client.set(CACHE, "cached", "v", NO_DEADLINE);
    }

    try (Node node = Node.start(disk, UNLOGGED)) {
      assertThat(disk.list()).isEmpty();
      node.stop(ShutdownMode.SAVE_ALL);
    }
    assertThat(keysOn(disk, UNLOGGED)).containsOnly("cached");
  }

  private void writeAndStop(DurabilityPolicy policy, Integer... nonDurable) throws IOException {
    try (Node node = Node.start(disk, policy, nonDurable)) {
      node.set("durable", "v");
      node.client.set(CACHE, "cached", "v", NO_DEADLINE);
      node.stop(policy.logged() ? ShutdownMode.SAVE_CACHE : ShutdownMode.SAVE_ALL);
    }
  }

  private static Set<String> keysOn(
      SimulatedDisk disk, DurabilityPolicy policy, Integer... nonDurable) throws IOException {
    try (Node node = Node.start(disk, policy, nonDurable)) {
      return node.strings().keySet();
    }
  }
}
