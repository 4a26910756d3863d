package io.santoku.wire.durability;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.wire.Info;
import io.santoku.wire.ManualClock;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The commands and settings that decide what is on the disk.
class PersistenceTest {
  private static final String NO_LOG = "appendonly no";
  private static final String NO_RULES = "save ";

  private final ManualClock clock = new ManualClock();

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {NO_RULES, NO_LOG, "appendfsync always", "appendfsync no"})
  void aRestartKeepsValuesAndDeadlines(String setting) {
    try (var server = start(setting)) {
      RespClient client = server.connect();
      client.call("SELECT", 3);
      client.call("SET", "lasting", "v", "EX", 100);
      client.call("SET", "brief", "v", "EX", 10);
    }
    clock.advance(Duration.ofSeconds(30));
    try (var server = start(setting)) {
      RespClient client = server.connect();
      client.call("SELECT", 3);

      assertThat(client.query("KEYS", "*").texts()).containsExactly("lasting");
      assertThat(client.query("GET", "lasting").text()).isEqualTo("v");
      assertThat(client.query("TTL", "lasting").asLong()).isEqualTo(70);
    }
  }

  @Test
  void saveRepliesOnceItsSnapshotIsThere() throws IOException {
    try (var server = start(NO_LOG, NO_RULES)) {
      RespClient client = server.connect();
      client.call("MSET", "k", "v", "other", "v");
      assertThat(Info.of(client).number("rdb_changes_since_last_save")).isEqualTo(2);
      clock.advance(Duration.ofMinutes(1));

      assertThat(client.query("SAVE")).isEqualTo(Resp.OK);

      assertThat(DataFiles.snapshots(directory)).hasSize(1);
      assertThat(client.query("LASTSAVE").asLong()).isEqualTo(clock.millis() / 1000);
      assertThat(Info.of(client).fields())
          .containsEntry("loading", "0")
          .containsEntry("aof_enabled", "0")
          .containsEntry("rdb_saves", "1")
          .containsEntry("rdb_changes_since_last_save", "0")
          .containsEntry("rdb_last_bgsave_status", "ok");
      client.call("SET", "k", "unsaved");
    }
    assertThat(valueAfterRestart()).isEqualTo(Resp.bulk("v"));
  }

  @ParameterizedTest
  @CsvSource({
    "BGSAVE, Background saving started",
    "BGREWRITEAOF, Background append only file rewriting started"
  })
  void aSnapshotCanBeTakenInTheBackground(String command, String reply) throws IOException {
    try (var server = start()) {
      RespClient client = server.connect();
      client.call("SET", "k", "v");

      assertThat(client.query(command)).isEqualTo(Resp.simple(reply));

      awaitSnapshots(client, 1);
      assertThat(DataFiles.snapshots(directory)).hasSize(1);
    }
  }

  @Test
  void onlyTheNewestSnapshotsAndTheirLogsAreKept() throws IOException {
    try (var server = start("snapshots-kept 3")) {
      RespClient client = server.connect();
      for (int i = 0; i < 6; i++) {
        client.call("INCR", "k");
        client.call("SAVE");
      }
      assertThat(DataFiles.snapshots(directory)).hasSize(3);
      assertThat(DataFiles.logs(directory)).hasSize(3);
    }
  }

  @Test
  void aGrowingLogLeadsToASnapshot() {
    try (var server = start(NO_RULES, "auto-aof-rewrite-min-size 10kb")) {
      RespClient client = server.connect();
      client.call("SET", "k", "v".repeat(20_000));

      awaitSnapshots(client, 1);
      assertThat(Info.of(client).number("aof_base_size")).isGreaterThan(20_000);
    }
  }

  @Test
  void aSaveRuleCanBeSetWhileRunning() {
    try (var server = start(NO_LOG, NO_RULES)) {
      RespClient client = server.connect();
      assertThat(client.query("CONFIG", "SET", "save", "10 1")).isEqualTo(Resp.OK);
      client.call("SET", "k", "v");
      clock.advance(Duration.ofSeconds(10));

      awaitSnapshots(client, 1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"always", "everysec", "no"})
  void waitaofSyncsInEveryMode(String mode) {
    try (var server = start()) {
      RespClient client = server.connect();
      assertThat(client.query("CONFIG", "SET", "appendfsync", mode)).isEqualTo(Resp.OK);
      client.call("SET", "k", "v");

      assertThat(client.query("WAITAOF", 1, 0, 0).texts()).containsExactly("1", "0");
      assertThat(client.query("WAITAOF", 1, 1, 20).texts()).containsExactly("1", "0");
    }
  }

  @Test
  void waitaofNeedsTheLog() {
    try (var server = start(NO_LOG)) {
      RespClient client = server.connect();

      assertThat(client.call("WAITAOF", 1, 0, 0)).contains("-ERR", "appendonly is disabled");
      assertThat(client.query("WAITAOF", 0, 0, 0).texts()).containsExactly("0", "0");
    }
  }

  @Test
  void turningTheLogOnKeepsEarlierWritesToo() {
    try (var server = start(NO_LOG, NO_RULES)) {
      RespClient client = server.connect();
      client.call("SET", "k", "before");

      assertThat(client.query("CONFIG", "SET", "appendonly", "yes")).isEqualTo(Resp.OK);

      assertThat(Info.of(client).fields())
          .containsEntry("aof_enabled", "1")
          .containsEntry("rdb_saves", "1");
      client.call("APPEND", "k", " and after");
    }
    assertThat(valueAfterRestart()).isEqualTo(Resp.bulk("before and after"));
  }

  @Test
  void turningTheLogOffKeepsWhatItHas() {
    try (var server = start(NO_RULES)) {
      RespClient client = server.connect();
      client.call("SET", "k", "logged");
      assertThat(client.query("CONFIG", "SET", "appendonly", "no")).isEqualTo(Resp.OK);
      client.call("SET", "k", "unlogged");
    }
    assertThat(valueAfterRestart()).isEqualTo(Resp.bulk("logged"));
  }

  @ParameterizedTest
  @CsvSource({
    "SHUTDOWN SAVE, '', v",
    "SHUTDOWN, 3600 1, v",
    "SHUTDOWN NOSAVE, 3600 1,",
    "SHUTDOWN, '',"
  })
  void shutdownSavesIfToldToOrIfThereAreRules(String command, String rules, String kept) {
    try (var server = start(NO_LOG, "save " + rules)) {
      RespClient client = server.connect();
      client.call("SET", "k", "v");
      client.sendRaw(command + "\r\n");

      assertThat(client.readUntilClosed()).isEmpty();
      // Closing it any sooner would be a second, different request to stop.
      eventually(() -> assertThatThrownBy(server::connect).hasMessageContaining("refused"));
    }
    assertThat(valueAfterRestart()).isEqualTo(Resp.bulk(kept));
  }

  @Test
  void twoServersCannotShareADirectory() {
    try (var _ = start()) {
      assertThatThrownBy(this::start).hasMessageContaining("in use by another server");
    }
  }

  @Test
  void withoutADirectoryNoFileIsTouched() throws IOException {
    try (var server = ServerUnderTest.start()) {
      RespClient client = server.connect();
      assertThat(client.query("SET", "k", "v")).isEqualTo(Resp.OK);
      assertThat(client.call("SAVE")).contains("-ERR", "without a dir");
    }
    assertThat(DataFiles.snapshots(Path.of("."))).isEmpty();
    assertThat(DataFiles.logs(Path.of("."))).isEmpty();
    assertThatThrownBy(() -> ServerUnderTest.start("appendonly yes"))
        .hasMessageContaining("need a dir");
  }

  private ServerUnderTest start(String... settings) {
    return ServerUnderTest.start(
        clock,
        Stream.concat(Stream.of("dir " + directory), Stream.of(settings)).toArray(String[]::new));
  }

  /// Read by a server that itself keeps nothing, which loads what is there all the same.
  private Resp valueAfterRestart() {
    try (var server = start(NO_LOG, NO_RULES)) {
      return server.connect().query("GET", "k");
    }
  }

  private static void awaitSnapshots(RespClient client, int count) {
    eventually(() -> assertThat(Info.of(client).number("rdb_saves")).isEqualTo(count));
  }
}
