package io.santoku.engine.durability;

import static io.santoku.engine.durability.Policies.ALWAYS;
import static io.santoku.engine.durability.Policies.UNLOGGED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.santoku.engine.ManualClock;
import io.santoku.engine.disk.DataFile;
import io.santoku.engine.disk.FileHeader;
import io.santoku.engine.disk.Frames;
import io.santoku.engine.disk.SimulatedDisk;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Starting from files that are torn, damaged, missing or too new.
class DamageTest {
  private static final DataFile FIRST_LOG = DataFile.log(1);
  private static final int FRAME_BYTES = Frames.HEADER_BYTES + Frames.MAX_PAYLOAD_BYTES;

  private final SimulatedDisk disk = new SimulatedDisk(1);

  @Test
  void aTailTornAtAnyByteOfAFrameIsCutAndTheLogGoesOn() throws IOException {
    int start = logTwoWrites("small");
    for (int kept = 0; kept < Frames.HEADER_BYTES + 15; kept++) {
      assertThatOnlyTheLastWriteIsLostByACutAt(start + kept);
    }
  }

  @Test
  void aRecordThatLacksItsLastPieceIsDroppedWhole() throws IOException {
    int start = logTwoWrites("x".repeat(2_200_000));
    for (int kept : new int[] {FRAME_BYTES - 1, FRAME_BYTES, FRAME_BYTES + 9, 2 * FRAME_BYTES}) {
      assertThatOnlyTheLastWriteIsLostByACutAt(start + kept);
    }
  }

  @Test
  void zerosAfterTheLastFrameAreATornTail() throws IOException {
    logTwoWrites("small");
    int size = disk.size(FIRST_LOG);
    disk.edit(FIRST_LOG, bytes -> Arrays.copyOf(bytes, size + 4096));

    assertThat(Node.stringsOn(disk)).containsOnlyKeys("first", "last");
    assertThat(disk.size(FIRST_LOG)).isEqualTo(size);
  }

  @Test
  void aSnapshotDamagedAnywhereFallsBackOnTheOneBeforeAndLosesNothing() throws IOException {
    writeAroundTwoSnapshots();
    DataFile newest = DataFile.snapshot(3);
    // From after the version, damage to which reads as a newer format.
    for (int offset = 12; offset < disk.size(newest); offset += 7) {
      SimulatedDisk damaged = disk.afterKill();
      damaged.flipBit(newest, offset);

      assertThat(Node.stringsOn(damaged)).containsOnlyKeys("a", "b", "c");
      assertThat(damaged.list()).contains(newest.setAsideName()).doesNotContain(newest.name());
    }
  }

  @Test
  void aSnapshotThatLacksItsEndFallsBackToo() throws IOException {
    writeAroundTwoSnapshots();
    disk.edit(
        DataFile.snapshot(3), bytes -> Arrays.copyOf(bytes, bytes.length - Frames.HEADER_BYTES));

    assertThat(Node.stringsOn(disk)).containsOnlyKeys("a", "b", "c");
  }

  @Test
  void withEverySnapshotDamagedTheStartStops() throws IOException {
    writeAroundTwoSnapshots();
    disk.flipBit(DataFile.snapshot(2), FileHeader.BYTES);
    disk.flipBit(DataFile.snapshot(3), FileHeader.BYTES);

    assertThatTheStartStopsSaying("No snapshot can be read", DataFile.snapshot(3).name());
  }

  @Test
  void aDamagedSnapshotThatTheLogsCannotReplaceStopsTheStart() throws IOException {
    try (Node node = Node.start(disk, ALWAYS)) {
      node.set("logged", "1");
      node.switchTo(UNLOGGED);
      node.set("only in the snapshot", "2");
      node.switchTo(ALWAYS);
    }
    disk.flipBit(DataFile.snapshot(2), FileHeader.BYTES);

    assertThatTheStartStopsSaying(DataFile.snapshot(2).name(), "force-recovery");
    assertThat(stringsAfterForce()).containsOnlyKeys("logged");
  }

  @ParameterizedTest
  @EnumSource
  void damageInTheMiddleOfALogStopsTheStartWithItsFileAndOffset(SyncMode mode) throws IOException {
    damageTheSecondOfThreeWrites(mode);
    assertThatTheStartStopsSaying(FIRST_LOG.name() + " is damaged at offset ", "force-recovery");
  }

  @Test
  void damageToTheLastWriteBeforeACleanStopIsNotTakenForATornTail() throws IOException {
    int start = logTwoWrites("small");
    disk.flipBit(FIRST_LOG, start + Frames.HEADER_BYTES);

    assertThatTheStartStopsSaying(FIRST_LOG.name() + " is damaged at offset " + start + ":");
  }

  @Test
  void aForcedStartGoesOnPastDamageAndKeepsTheFile() throws IOException {
    damageTheSecondOfThreeWrites(SyncMode.ALWAYS);
    String damaged = disk.contents().get(FIRST_LOG.name());

    assertThat(stringsAfterForce()).containsOnlyKeys("a", "c");
    assertThat(disk.contents()).containsEntry(FIRST_LOG.setAsideName(), damaged);
    assertThat(Node.stringsOn(disk.afterPowerLoss())).containsOnlyKeys("a", "c");
  }

  @Test
  void aMissingLogStopsTheStart() throws IOException {
    for (String key : new String[] {"a", "b", "c"}) {
      try (Node node = Node.start(disk, ALWAYS)) {
        node.set(key, "value");
      }
    }
    disk.delete(DataFile.log(2).name());

    assertThatTheStartStopsSaying(DataFile.log(3).name(), "records before this one are missing");
    assertThat(stringsAfterForce()).containsOnlyKeys("a", "c");
  }

  @Test
  void aNewerFormatIsRefusedByNameEvenWithForce() throws IOException {
    writeAroundTwoSnapshots();
    disk.edit(
        DataFile.snapshot(3),
        bytes -> {
          bytes[8] = FileHeader.VERSION + 1;
          return bytes;
        });
    String complaint =
        DataFile.snapshot(3).name() + " is in format version " + (FileHeader.VERSION + 1);

    assertThatTheStartStopsSaying(complaint);
    assertThatIOException().isThrownBy(this::stringsAfterForce).withMessageContaining(complaint);
  }

  /// Returns the offset of the second.
  private int logTwoWrites(String lastValue) throws IOException {
    try (Node node = Node.start(disk, ALWAYS)) {
      node.set("first", "1");
      node.set("last", lastValue);
    }
    String log = disk.contents().get(FIRST_LOG.name());
    String frameMarker = log.substring(FileHeader.BYTES, FileHeader.BYTES + 3);
    return log.lastIndexOf(frameMarker, log.indexOf("last"));
  }

  private void writeAroundTwoSnapshots() throws IOException {
    try (Node node = Node.start(disk, ALWAYS)) {
      node.set("a", "1");
      node.snapshot();
      node.set("b", "2");
      node.snapshot();
      node.set("c", "3");
    }
  }

  private void damageTheSecondOfThreeWrites(SyncMode mode) throws IOException {
    try (Node node = Node.start(disk, Policies.logged(mode))) {
      node.set("a", "1");
      node.set("b", "victim");
      node.set("c", "3");
    }
    disk.flipBit(FIRST_LOG, disk.contents().get(FIRST_LOG.name()).indexOf("victim"));
  }

  private void assertThatOnlyTheLastWriteIsLostByACutAt(int offset) throws IOException {
    SimulatedDisk torn = disk.afterKill();
    torn.edit(FIRST_LOG, bytes -> Arrays.copyOf(bytes, offset));
    try (Node node = Node.start(torn, ALWAYS)) {
      node.set("next", "2");
    }
    assertThat(Node.stringsOn(torn)).as("cut at %d", offset).containsOnlyKeys("first", "next");
  }

  private void assertThatTheStartStopsSaying(String... phrases) {
    Map<String, String> before = disk.contents();
    assertThatIOException().isThrownBy(() -> Node.dataOn(disk)).withMessageContainingAll(phrases);
    assertThat(disk.contents()).isEqualTo(before);
  }

  private Map<String, String> stringsAfterForce() throws IOException {
    try (Node node = new Node(disk, ALWAYS, new ManualClock()).recover(true)) {
      return node.strings();
    }
  }
}
