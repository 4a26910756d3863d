package io.santoku.fuzz;

import static io.santoku.fuzz.DataFileInput.SEPARATOR;
import static io.santoku.wire.Payload.hex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.santoku.engine.disk.DataFile;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.LocalDisk;
import io.santoku.engine.durability.Inspection;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// A record that passes its checksum and makes no sense is damage like any other.
class MalformedRecordTest {
  private static final String PUT_A = hex("00 00 00 00 01 01") + "a1";
  private static final String PUT_B = hex("00 00 00 00 01 01") + "b2";
  private static final String PUT_C = hex("00 00 00 00 01 01") + "c3";
  private static final String UNKNOWN_EFFECT = hex("6c");

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "04 00 00 00 01 01 61 61, a key is moved or copied onto itself",
    "06 00 00 ffffffff0f 00 00, the server's own data is swapped",
    "01 00 00 ffffffff07 01 01 61 62, a string is too long",
    "09 00 00 01 01 00 61, an effect does not suit its type of value",
    "09 00 00 11 01 01 6c 00, a length reaches past the end of its record",
    "08 00 00 00 01 09 68 04 06 ff 01000000 61 62, an item has a bad length",
    "08 00 00 00 01 06 6c 01 f8 ffffffff, an item has a negative length"
  })
  void recoveryAndInspectionNameItsPlace(String effect, String problem) throws IOException {
    Disk disk = write(DataFile.log(1), PUT_A, hex(effect));
    String complaint = DataFile.log(1).name() + " is damaged at offset 97: " + problem;

    assertThat(Inspection.of(disk).obstacle()).endsWith(complaint);
    assertThatIOException()
        .isThrownBy(() -> Recoveries.load(disk, false))
        .withMessageContainingAll(complaint, "force-recovery");
  }

  @Test
  void aForcedStartLeavesOutAllOfIt() throws IOException {
    write(DataFile.log(1), PUT_A, PUT_B + UNKNOWN_EFFECT, PUT_C);

    assertThatAStartFinds("force-recovery yes", "a", "c");
  }

  @Test
  void aSnapshotWithOneFallsBackOnTheOneBefore() throws IOException {
    write(DataFile.snapshot(1), PUT_A);
    write(DataFile.snapshot(2), PUT_B + UNKNOWN_EFFECT);

    assertThatAStartFinds("force-recovery no", "a");
  }

  private Disk write(DataFile file, String... records) throws IOException {
    Disk disk = new LocalDisk(directory);
    new DataFileInput(DataFileInput.Layer.EFFECTS, false, String.join(SEPARATOR, records))
        .writeTo(disk, file);
    return disk;
  }

  private void assertThatAStartFinds(String setting, String... keys) {
    try (var server = ServerUnderTest.start("dir " + directory, setting)) {
      assertThat(server.connect().query("KEYS", "*").texts()).containsExactlyInAnyOrder(keys);
    }
  }
}
