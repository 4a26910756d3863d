package io.santoku.wire.durability;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.ToolRun;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Every version must read the directory that the first one wrote. Never write it afresh: a new
/// format gets a directory and a test of its own.
///
/// It has two snapshots, each followed by a log with every kind of effect. The first log's keys
/// start with `a:` and the second's with `b:`. `large` is in pieces in the newer snapshot, and
/// `pieces` spans two frames of the newer log.
class FormatOneTest {
  private static final Path ORIGINAL = Path.of("src/test/resources/format-1");
  private static final long YEAR_3000 = 32_503_680_000_000L;
  private static final long NEVER = -1;

  private record Key(int database, String name, String value, long deadline) {}

  @TempDir Path directory;

  @BeforeEach
  void copyTheOriginal() throws IOException {
    DataFiles.copy(ORIGINAL, directory);
  }

  @Test
  void everyKeyIsLoaded() {
    assertThat(load(directory)).containsExactlyInAnyOrderElementsOf(expected());
  }

  @Test
  void theOlderSnapshotAndBothLogsGiveTheSameKeys() throws IOException {
    Path newer = DataFiles.snapshots(directory).getLast();
    DataFiles.damageFirstFrame(newer);

    assertThat(load(directory)).containsExactlyInAnyOrderElementsOf(expected());
    assertThat(Path.of(newer + ".damaged")).exists();
  }

  @Test
  void theToolsReadIt(@TempDir Path restored) {
    assertThat(ToolRun.of("check", directory).status()).isZero();
    assertThat(ToolRun.of("restore", directory, restored).status()).isZero();
    assertThat(load(restored)).containsExactlyInAnyOrderElementsOf(expected());
  }

  private static List<Key> expected() {
    var keys =
        new ArrayList<>(
            List.of(
                new Key(0, "plain", "second", NEVER),
                new Key(0, "", "", NEVER),
                new Key(0, "\0\377\r\n", "\376\0\n", NEVER),
                new Key(0, "far", "v", YEAR_3000),
                new Key(0, "farthest", "v", 1L << 62),
                new Key(0, "large", "\0".repeat(530_000) + "end", NEVER),
                new Key(0, "pieces", "0123456789".repeat(105_000), NEVER),
                new Key(3, "a:swapped", "v", NEVER),
                new Key(6, "b:swapped", "v", NEVER),
                new Key(15, "last", "database", NEVER)));
    for (String log : List.of("a:", "b:")) {
      keys.add(new Key(0, log + "range", "abc\0\0xy!", NEVER));
      keys.add(new Key(0, log + "count", "42", NEVER));
      keys.add(new Key(0, log + "float", "1.5", NEVER));
      keys.add(new Key(0, log + "dated", "v", YEAR_3000 + 1));
      keys.add(new Key(0, log + "persisted", "v", NEVER));
      keys.add(new Key(0, log + "new\200", "moved", YEAR_3000 + 2));
      keys.add(new Key(1, log + "copy", "moved", YEAR_3000 + 2));
      keys.add(new Key(1, log + "emigrant", "v", NEVER));
    }
    return keys;
  }

  private static List<Key> load(Path directory) {
    var keys = new ArrayList<Key>();
    try (var server = ServerUnderTest.start("dir " + directory)) {
      RespClient client = server.connect();
      for (int database = 0; database < 16; database++) {
        client.call("SELECT", database);
        for (String name : client.query("KEYS", "*").texts()) {
          String value = client.query("GET", name).text();
          keys.add(new Key(database, name, value, client.query("PEXPIRETIME", name).asLong()));
        }
      }
    }
    return keys;
  }
}
