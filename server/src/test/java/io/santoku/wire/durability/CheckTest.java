package io.santoku.wire.durability;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.wire.ManualClock;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.ToolRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// `santoku check`. Whatever it says of a start is put to the test.
class CheckTest {
  @TempDir Path directory;

  @Test
  void itDescribesEachFileOfARunningServer() {
    try (var server = start()) {
      run(server, "MSET a 1 b 2", "SAVE", "SET c 3", "FLUSHALL");

      ToolRun check = check();

      assertThat(check.status()).isZero();
      assertThat(check.output().lines())
          .satisfiesExactly(
              line -> assertThat(line).contains("01.wal", "1 transaction from 2023-11-14T"),
              line ->
                  assertThat(line).contains("02.snapshot", "2 keys at 2023-11-14T22:13:20.000Z"),
              line -> assertThat(line).contains("02.wal", "2 transactions"),
              line -> assertThat(line).contains("flush", "--until 2023-11-14T22:13:19.999Z"),
              line -> assertThat(line).contains("Nothing is damaged", "would start from"));
    }
  }

  @Test
  void aTornTailIsANoticeAndIsLeftAlone() throws IOException {
    writeTwoSnapshotsAndLogs();
    Files.write(DataFiles.logs(directory).getLast(), new byte[7], APPEND);
    Map<Path, String> before = DataFiles.contents(directory);

    ToolRun check = check();

    assertThat(check.status()).isZero();
    assertThat(check.output()).contains("notice: a torn tail of 7 bytes");
    assertThat(DataFiles.contents(directory)).isEqualTo(before);
    assertStartsWithEverything();
  }

  @Test
  void damageInTheNewestLogWouldStopAStart() throws IOException {
    writeTwoSnapshotsAndLogs();
    Path log = DataFiles.logs(directory).getLast();
    DataFiles.damageFirstFrame(log);

    assertFindsDamage(log + " is damaged at offset 52", "would not start");
    assertThatThrownBy(this::start).hasMessageContaining(log + " is damaged at offset 52");
  }

  @Test
  void aDamagedSnapshotWouldBePassedOver() throws IOException {
    writeTwoSnapshotsAndLogs();
    DataFiles.damageFirstFrame(DataFiles.snapshots(directory).getLast());

    assertFindsDamage("03.snapshot is damaged", "would start from santoku-0000000002.snapshot");
    assertStartsWithEverything();
  }

  @Test
  void withEverySnapshotDamagedThereIsNoStart() throws IOException {
    writeTwoSnapshotsAndLogs();
    for (Path snapshot : DataFiles.snapshots(directory)) {
      DataFiles.damageFirstFrame(snapshot);
    }

    assertFindsDamage("would not start", "No snapshot can be read");
    assertThatThrownBy(this::start).hasMessageContaining("No snapshot can be read");
  }

  @Test
  void aMissingLogIsDamageEvenIfNoStartNeedsIt() throws IOException {
    writeTwoSnapshotsAndLogs();
    Files.delete(DataFiles.logs(directory).getFirst());

    assertFindsDamage("are missing", "would start from santoku-0000000003.snapshot");
    assertStartsWithEverything();
  }

  @Test
  void aJumpWhereTheLogWasOffIsNoDamage() {
    try (var server = start()) {
      run(server, "INCR k", "CONFIG SET appendonly no", "INCR k");
      run(server, "CONFIG SET appendonly yes", "INCR k");
    }

    ToolRun check = check();

    assertThat(check.status()).isZero();
    assertThat(check.output()).contains("while the log was off");
    assertStartsWithEverything();
  }

  @Test
  void aDamagedSnapshotThatTurnedTheLogOnCannotBePassedOver() throws IOException {
    try (var server = start()) {
      run(server, "INCR k", "CONFIG SET appendonly no", "INCR k", "CONFIG SET appendonly yes");
    }
    DataFiles.damageFirstFrame(DataFiles.snapshots(directory).getLast());

    assertFindsDamage("would not start", "holds writes that no log has");
    assertThatThrownBy(this::start).hasMessageContaining("holds writes that no log has");
  }

  @Test
  void aDirectoryWithoutDataDoesNotPass() {
    assertThat(check().status()).isOne();
    assertThat(check().errors()).contains("no Santoku data");
    assertThat(ToolRun.of("check", directory.resolve("absent")).errors())
        .contains("absent does not exist");
  }

  private void writeTwoSnapshotsAndLogs() {
    try (var server = start()) {
      run(server, "INCR k", "SAVE", "INCR k", "SAVE", "INCR k");
    }
  }

  private void assertFindsDamage(String... phrases) {
    ToolRun check = check();
    assertThat(check.status()).isOne();
    assertThat(check.output()).contains("DAMAGE: ").contains(phrases);
  }

  private void assertStartsWithEverything() {
    try (var server = start()) {
      assertThat(server.connect().query("GET", "k").asLong()).isEqualTo(3);
    }
  }

  private ToolRun check() {
    return ToolRun.of("check", directory);
  }

  private ServerUnderTest start() {
    return ServerUnderTest.start(new ManualClock(), "dir " + directory, "save ");
  }

  private static void run(ServerUnderTest server, String... commands) {
    RespClient client = server.connect();
    for (String command : commands) {
      client.sendRaw(command + "\r\n");
      assertThat(client.read().isError()).as(command).isFalse();
    }
  }
}
