package io.santoku.wire.durability;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.disk.Listing;
import io.santoku.engine.disk.LocalDisk;
import io.santoku.server.Main;
import io.santoku.server.Server;
import io.santoku.server.config.DatabaseSettings;
import io.santoku.server.config.Settings;
import io.santoku.wire.Info;
import io.santoku.wire.JavaProcess;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.ToolRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// `db-durable`, as clients and operators see it. Database 1 is the cache.
class NonDurableDatabaseTest {
  @TempDir Path directory;
  @TempDir Path elsewhere;

  @Test
  void theSettingIsShownCheckedAndFixed() throws IOException {
    Path file =
        Files.writeString(elsewhere.resolve("santoku.conf"), "db-durable 2 no\ndb-durable 3 yes\n");
    Settings settings = Settings.builder().load(file).set("db-durable", "1 no").build();
    try (Server server = new HookedDisk(directory).serve(settings);
        var client = RespClient.connect(server.port())) {
      assertThat(client.query("CONFIG", "GET", "db-durable").get(1).text())
          .isEqualTo("1 no 2 no 3 yes");
      assertThat(client.call("CONFIG", "SET", "db-durable", "0 no")).contains("immutable");
      assertThat(Info.of(client).fields()).containsEntry("non_durable_databases", "1,2");
      assertThat(client.call("SWAPDB", 0, 1)).startsWith("-ERR").contains("db-durable");
      assertThat(client.query("SWAPDB", 1, 2)).isEqualTo(Resp.OK);
      assertThat(client.query("CONFIG", "REWRITE")).isEqualTo(Resp.OK);
    }

    assertThat(DatabaseSettings.nonDurable(Settings.builder().load(file).build()))
        .containsOnly(1, 2);
    assertThatThrownBy(() -> ServerUnderTest.start("db-durable 16 no"))
        .hasMessageContaining("no database 16");
  }

  @Test
  void sigtermAndShutdownKeepTheCacheButAKillAndNosaveDoNot() throws Exception {
    try (var process = launch();
        var client = connectToCache()) {
      client.call("SET", "cached", "v");
      process.terminate();
      assertThat(process.awaitExitStatus()).isZero();
    }
    try (var _ = launch();
        var client = connectToCache()) {
      assertThat(client.query("GET", "cached").text()).isEqualTo("v");
      client.call("EVAL", "redis.call('RPUSH', 'job', 'a', 'b') redis.call('MOVE', 'job', 0)", 0);
    }
    try (var process = launch();
        var client = connectToCache()) {
      assertThat(client.query("DBSIZE").asLong()).isZero();
      client.call("SELECT", 0);
      assertThat(client.query("LRANGE", "job", 0, -1).texts()).containsExactly("a", "b");
      client.call("MOVE", "job", 1);
      client.send("SHUTDOWN");
      assertThat(process.awaitExitStatus()).isZero();
    }
    try (var process = launch();
        var client = connectToCache()) {
      assertThat(client.query("KEYS", "*").texts()).containsExactly("job");
      client.send("SHUTDOWN", "NOSAVE");
      assertThat(process.awaitExitStatus()).isZero();
    }
    try (var server = start()) {
      assertThat(server.connect().call("INFO", "keyspace")).doesNotContain("keys=");
    }
  }

  @Test
  void aPureCacheRestartsWarmEvenAfterAStartThatFailed() {
    String[] pure = {"appendonly no", "save ", "dir " + directory, "db-durable 0 no"};
    try (var server = ServerUnderTest.start(pure)) {
      server.connect().call("SET", "k", "v");
    }
    String[] failing = Arrays.copyOf(pure, pure.length + 1);
    failing[pure.length] = "unixsocket " + elsewhere.resolve("missing/s");
    assertThatThrownBy(() -> ServerUnderTest.start(failing)).hasMessageContaining("missing");

    assertThat(ToolRun.of("check", directory).output()).contains("1 key", "with no durable data");
    assertThat(ToolRun.of("backup", elsewhere, "--dir", directory).errors())
        .contains("not durable");
    try (var server = ServerUnderTest.start(pure)) {
      assertThat(server.connect().query("GET", "k").text()).isEqualTo("v");
    }
  }

  @Test
  void listenersHearOfTheCache() {
    try (var server = start()) {
      RespClient writer = inCache(server.connect());
      RespClient watcher = inCache(server.connect());
      RespClient blocked = inCache(server.connect());
      RespClient subscriber = server.connect();
      writer.call("CONFIG", "SET", "notify-keyspace-events", "KA");
      subscriber.call("SUBSCRIBE", "__keyspace@1__:k");
      watcher.call("WATCH", "k");
      blocked.send("BLPOP", "k", 0);

      writer.call("RPUSH", "k", "v");

      assertThat(blocked.read().texts()).containsExactly("k", "v");
      assertThat(subscriber.read().get(2).text()).isEqualTo("rpush");
      watcher.call("MULTI");
      assertThat(watcher.query("EXEC").isNull()).isTrue();
      assertThat(Info.of(writer).number("rdb_changes_since_last_save")).isZero();
    }
  }

  @Test
  void aFullDiskRefusesOnlyWhatCanReachAnotherDatabase() throws IOException {
    var disk = new HookedDisk(directory);
    try (Server server = disk.serve(Settings.builder().set("db-durable", "1 no").build());
        var writer = RespClient.connect(server.port());
        var cache = inCache(RespClient.connect(server.port()))) {
      disk.fillUp();
      writer.send("SET", "k", "v");
      eventually(
          () -> assertThat(Info.of(cache).fields()).containsEntry("aof_last_write_status", "err"));

      assertThat(cache.query("SET", "k", "v")).isEqualTo(Resp.OK);
      assertThat(exec(cache, "DEL k", "SET k w").get(1)).isEqualTo(Resp.OK);
      assertThat(exec(cache, "SELECT 0", "SET k w").toString()).contains("MISCONF");
      for (String command :
          List.of("MOVE k 2", "COPY k k DB 2", "FLUSHALL", "SWAPDB 0 2", "FUNCTION FLUSH")) {
        assertThat(cache.call((Object[]) command.split(" "))).as(command).startsWith("-MISCONF");
      }
      assertThat(cache.query("FLUSHDB")).isEqualTo(Resp.OK);
      disk.makeRoom();
    }
  }

  @Test
  void aStalledDiskHoldsBackOnlyDurableWrites() throws IOException {
    var disk = new HookedDisk(directory);
    var mayWrite = new CompletableFuture<Void>();
    try (Server server = disk.serve(Settings.builder().set("db-durable", "1 no").build());
        var flooder = RespClient.connect(server.port());
        var durable = RespClient.connect(server.port());
        var cache = inCache(RespClient.connect(server.port()))) {
      try {
        disk.beforeWrite = mayWrite::join;
        flooder.send("SET", "large", "v".repeat(20 << 20));
        eventually(
            () -> assertThat(Info.of(cache).number("aof_current_size")).isGreaterThan(20 << 20));
        durable.send("SET", "k", "v");
        assertThat(durable.staysSilentFor(Duration.ofMillis(100))).isTrue();

        assertThat(cache.query("SET", "k", "v")).isEqualTo(Resp.OK);
        assertThat(Info.of(cache).number("rdb_changes_since_last_save")).isOne();
      } finally {
        mayWrite.complete(null);
      }
      assertThat(durable.read()).isEqualTo(Resp.OK);
    }
  }

  @Test
  void checkReadsTheCacheFile() throws IOException {
    Path file = leaveCacheFile();
    ToolRun sound = ToolRun.of("check", directory);
    DataFiles.damageFirstFrame(file);
    ToolRun damaged = ToolRun.of("check", directory);

    assertThat(sound.status()).isZero();
    assertThat(sound.output()).contains(file.getFileName().toString(), "the next start loads");
    assertThat(damaged.status()).isOne();
    assertThat(damaged.output()).contains("DAMAGE", "start empty", "A server would start");
  }

  @Test
  void aBackupLeavesItOutAndARestoreRemovesIt() throws IOException {
    Path file = leaveCacheFile();

    assertThat(ToolRun.of("backup", elsewhere, "--dir", directory).status()).isZero();
    assertThat(elsewhere.resolve(file.getFileName())).doesNotExist();
    for (Path old : DataFiles.contents(directory).keySet()) {
      if (!old.equals(file)) {
        Files.delete(old);
      }
    }
    assertThat(ToolRun.of("check", directory).output()).contains("not used");
    assertThat(ToolRun.of("restore", elsewhere, directory).output()).contains("Restored 1 key");
    assertThat(file).doesNotExist();
  }

  private Path leaveCacheFile() throws IOException {
    try (var server = start()) {
      server.connect().call("SET", "durable", "v");
      inCache(server.connect()).call("SET", "cached", "v");
    }
    return directory.resolve(Listing.of(new LocalDisk(directory)).caches().getFirst().name());
  }

  private JavaProcess launch() throws IOException {
    Files.deleteIfExists(directory.resolve("s"));
    var process =
        new JavaProcess(
            directory,
            Main.class,
            "--port",
            "0",
            "--unixsocket",
            "s",
            "--db-durable",
            "1",
            "no",
            "--db-durable",
            "2",
            "no");
    try {
      process.awaitReady();
    } catch (AssertionError notReady) {
      process.close();
      throw notReady;
    }
    return process;
  }

  private RespClient connectToCache() {
    return inCache(RespClient.connect(directory.resolve("s")));
  }

  private ServerUnderTest start() {
    return ServerUnderTest.start("dir " + directory, "db-durable 1 no");
  }

  private static RespClient inCache(RespClient client) {
    client.call("SELECT", 1);
    return client;
  }

  private static Resp exec(RespClient client, String... commands) {
    client.call("MULTI");
    for (String command : commands) {
      client.call((Object[]) command.split(" "));
    }
    return client.query("EXEC");
  }
}
