package io.santoku.wire.durability;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.ManualClock;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.ToolRun;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// `santoku restore`.
class RestoreTest {
  private final ManualClock clock = new ManualClock();
  private final long startMillis = clock.millis();

  @TempDir Path source;
  @TempDir Path restored;

  @ParameterizedTest
  @ValueSource(strings = {"2023-11-14T22:13:23.999Z", "2023-11-15T00:13:23+02:00", "1700000003000"})
  void aFlushIsUndoneFromTheDirectoryOfARunningServer(String until) throws IOException {
    try (var server = start(source)) {
      runOneASecond(server, "SET a v", "SAVE", "SET b v", "FLUSHALL", "SET c v", "SAVE");

      ToolRun run = ToolRun.of("restore", source, restored, "--until", until);

      assertThat(run.status()).as(run.errors()).isZero();
      assertThat(run.output()).contains("2 keys", "as of 2023-11-14T22:13:23.000Z");
    }
    assertThat(DataFiles.contents(restored)).hasSize(1);
    assertThat(restoredKeys()).containsExactlyInAnyOrder("a", "b");
  }

  @Test
  void itRestoresEveryDatabaseAndLeavesTheSourceAsItWas() throws IOException {
    try (var server = ServerUnderTest.start(clock, "dir " + source, "databases 1024", "save ")) {
      runOneASecond(server, "SELECT 1023", "SET k v EX 100");
    }
    Map<Path, String> before = DataFiles.contents(source);

    assertThat(ToolRun.of("restore", source, restored).status()).isZero();

    assertThat(DataFiles.contents(source)).isEqualTo(before);
    assertThat(ToolRun.of("check", restored).output()).contains("given --databases 1024");
    try (var server = ServerUnderTest.start(clock, "dir " + restored, "databases 1024")) {
      RespClient client = server.connect();
      client.call("SELECT", 1023);
      assertThat(client.query("TTL", "k").asLong()).isEqualTo(100);
    }
  }

  @Test
  void aTimeWhenTheLogWasOffGivesTheLastThatIsKnown() {
    try (var server = start(source)) {
      runOneASecond(server, "SET a v", "CONFIG SET appendonly no", "SET b v");
      runOneASecond(server, "CONFIG SET appendonly yes", "SET c v");
    }

    ToolRun run = ToolRun.of("restore", source, restored, "--until", startMillis + 3500);

    assertThat(run.output()).as(run.errors()).contains("as of 2023-11-14T22:13:21.000Z");
    assertThat(restoredKeys()).containsExactly("a");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3})
  void aTimeBeforeTheFilesIsRefused(int snapshots) {
    try (var server = start(source)) {
      runOneASecond(server, "SET k v");
      for (int i = 0; i < snapshots; i++) {
        runOneASecond(server, "SAVE");
      }
    }

    ToolRun run = ToolRun.of("restore", source, restored, "--until", startMillis);

    assertThat(run.status()).isOne();
    assertThat(run.errors()).contains("do not reach back");
    assertThat(restored).isEmptyDirectory();
  }

  @Test
  void damageIsRefusedWithItsPlace() throws IOException {
    try (var server = start(source)) {
      runOneASecond(server, "SET k v");
    }
    DataFiles.damageFirstFrame(DataFiles.logs(source).getFirst());

    assertThat(ToolRun.of("restore", source, restored).errors())
        .contains("01.wal is damaged at offset 52")
        .doesNotContain("force-recovery");
    assertThat(restored).isEmptyDirectory();
  }

  @Test
  void aDirectoryThatIsInUseOrHoldsDataIsRefused() {
    try (var server = start(source)) {
      runOneASecond(server, "SET theirs v");
    }
    try (var server = start(restored)) {
      runOneASecond(server, "SET mine v");
      assertThat(ToolRun.of("restore", source, restored).errors()).contains("in use");
    }
    assertThat(ToolRun.of("restore", source, restored).errors()).contains("already holds data");
    assertThat(restoredKeys()).containsExactly("mine");
  }

  private ServerUnderTest start(Path directory) {
    return ServerUnderTest.start(clock, "dir " + directory, "save ");
  }

  private void runOneASecond(ServerUnderTest server, String... commands) {
    RespClient client = server.connect();
    for (String command : commands) {
      clock.advance(Duration.ofSeconds(1));
      client.sendRaw(command + "\r\n");
      assertThat(client.read().isError()).as(command).isFalse();
    }
  }

  private List<String> restoredKeys() {
    try (var server = start(restored)) {
      return server.connect().query("KEYS", "*").texts();
    }
  }
}
