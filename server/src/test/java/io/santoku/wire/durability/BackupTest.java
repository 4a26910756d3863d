package io.santoku.wire.durability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.disk.LocalDisk;
import io.santoku.engine.durability.Backup;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.ToolRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// `santoku backup`.
class BackupTest {
  private static final int MAX_WRITES = 1_000_000;

  @TempDir Path directory;
  @TempDir Path backup;

  @Test
  void underWritesAndSnapshotsItHoldsWholeTransactionsAndAllThatWasAcknowledged() {
    var acknowledged = new AtomicLong();
    var done = new AtomicBoolean();
    try (var server = ServerUnderTest.start("dir " + directory)) {
      RespClient client = server.connect();
      Runnable write =
          () -> {
            long next = acknowledged.get() + 1;
            client.call("MSET", "first", next, "second", next);
            acknowledged.set(next);
            if (next % 200 == 0) {
              client.call("BGSAVE");
            }
          };
      write.run();
      var load =
          CompletableFuture.runAsync(() -> {
            while (!done.get() && acknowledged.get() < MAX_WRITES) {
              write.run();
            }
          });
      try {
        for (int round = 0; round < 10; round++) {
          Path copy = backup.resolve("copies/" + round);
          long before = acknowledged.get();

          ToolRun run =
              round % 2 == 0
                  ? ToolRun.of("backup", copy, "--port", server.port())
                  : ToolRun.of("backup", copy, "--dir", directory);

          assertThat(run.status()).as(run.errors()).isZero();
          List<String> values = read(copy, "first", "second");
          assertThat(values.getFirst()).isEqualTo(values.getLast());
          assertThat(Long.parseLong(values.getFirst())).isGreaterThanOrEqualTo(before);
        }
      } finally {
        done.set(true);
        load.join();
      }
    }
  }

  @Test
  void filesThatArePrunedBeforeOrAfterTheyAreOpenedDoNoHarm() throws IOException {
    try (var server = ServerUnderTest.start("dir " + directory, "snapshots-kept 1")) {
      RespClient client = server.connect();
      client.call("SET", "k", "v");
      var source = new HookedDisk(directory);
      source.beforeOpen =
          () -> {
            source.beforeOpen = () -> {};
            client.call("SAVE");
          };
      source.beforeRead = () -> client.call("SAVE");

      Backup.copy(source, new LocalDisk(backup));
    }
    assertThat(read(backup, "k")).containsExactly("v");
  }

  @Test
  void aServerWithoutALogIsAskedForASnapshot() {
    Path socket = directory.resolve("s");
    try (var server =
        ServerUnderTest.start(
            "dir " + directory, "appendonly no", "unixsocket " + socket, "requirepass secret")) {
      RespClient client = server.connect();
      client.call("AUTH", "secret");
      client.call("SET", "k", "v");
      Object[] words = {"backup", backup, "--unixsocket", socket};

      assertThat(ToolRun.of(words).errors()).contains("NOAUTH");
      assertThat(ToolRun.in(Map.of("SANTOKU_PASSWORD", "mistyped"), words).errors())
          .contains("WRONGPASS")
          .doesNotContain("mistyped");
      assertThat(ToolRun.in(Map.of("SANTOKU_PASSWORD", "secret"), words).status()).isZero();
    }
    assertThat(read(backup, "k")).containsExactly("v");
  }

  @Test
  void aDestinationThatHoldsAnythingIsRefused() throws IOException {
    writeSomething();
    Files.writeString(backup.resolve("notes"), "mine");

    ToolRun run = ToolRun.of("backup", backup, "--dir", directory);

    assertThat(run.status()).isOne();
    assertThat(run.errors()).contains("is not empty");
    assertThat(DataFiles.contents(backup)).hasSize(1);
  }

  @Test
  void aCopyOfDamageIsNotKept() throws IOException {
    writeSomething();
    DataFiles.damageFirstFrame(DataFiles.snapshots(directory).getLast());

    ToolRun run = ToolRun.of("backup", backup, "--dir", directory);

    assertThat(run.status()).isOne();
    assertThat(run.errors()).contains("is damaged at offset");
    assertThat(backup).isEmptyDirectory();
  }

  @Test
  void nothingAcceptsAnInterruptedBackup(@TempDir Path interrupted, @TempDir Path elsewhere)
      throws IOException {
    writeSomething();
    var destination = new HookedDisk(backup);
    // As late as can be: all is copied, and about to be verified.
    destination.beforeOpen =
        () -> {
          destination.beforeOpen = () -> {};
          DataFiles.copy(backup, interrupted);
        };
    Backup.copy(new LocalDisk(directory), destination);

    assertThat(ToolRun.of("check", backup).status()).isZero();
    assertThat(ToolRun.of("check", interrupted).errors()).contains("not finished");
    assertThat(ToolRun.of("restore", interrupted, elsewhere).errors()).contains("not finished");
    assertThatThrownBy(() -> read(interrupted, "k")).hasMessageContaining("not finished");
  }

  private void writeSomething() {
    try (var server = ServerUnderTest.start("dir " + directory)) {
      server.connect().call("SET", "k", "v");
    }
  }

  private static List<String> read(Path copy, String... keys) {
    try (var server = ServerUnderTest.start("dir " + copy, "event-loops 1")) {
      RespClient client = server.connect();
      return List.of(keys).stream().map(key -> client.query("GET", key).text()).toList();
    }
  }
}
