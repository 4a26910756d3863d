package io.santoku.wire.durability;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.santoku.server.Server;
import io.santoku.server.config.MemcachedSettings;
import io.santoku.server.config.SettingCatalog;
import io.santoku.server.config.Settings;
import io.santoku.server.config.TarantoolSettings;
import io.santoku.wire.Info;
import io.santoku.wire.Keys;
import io.santoku.wire.MemcachedSocket;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.console.ApiClient;
import io.santoku.wire.tarantool.IprotoSocket;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// What clients see while the disk is slow or full.
class TroubledDiskTest {
  @TempDir Path directory;

  @Test
  void clientsAreToldToWaitDuringASlowLoad() throws Exception {
    // Enough that the server listens before it has loaded.
    int length = 5 << 20;
    try (var server = ServerUnderTest.start("dir " + directory)) {
      server.connect().call("SETRANGE", "k", length - 1, "v");
    }
    var reading = new CompletableFuture<Void>();
    var mayRead = new CompletableFuture<Void>();
    var disk = new HookedDisk(directory);
    disk.beforeRead =
        () -> {
          reading.complete(null);
          mayRead.join();
        };
    Path socket = directory.resolve("s");
    var http = new ApiClient(ServerUnderTest.freePort());
    Settings settings =
        Settings.builder()
            .set("unixsocket", socket.toString())
            .set("http-port", "" + http.port())
            .build();
    var starting = new FutureTask<>(() -> disk.serve(settings));
    new Thread(starting).start();
    reading.get();
    eventually(() -> assertThatNoException().isThrownBy(() -> http.get("/health")));

    try (var client = RespClient.connect(socket)) {
      assertThat(client.call("GET", "k")).startsWith("-LOADING");
      assertThat(client.call("SET", "k", "v")).startsWith("-LOADING");
      assertThat(Info.of(client).number("loading")).isOne();
      assertThat(http.get("/health").status()).isEqualTo(200);
      assertThat(http.get("/ready").status()).isEqualTo(503);

      mayRead.complete(null);
      starting.get();

      assertThat(http.get("/ready").status()).isEqualTo(200);
      assertThat(client.query("STRLEN", "k").asLong()).isEqualTo(length);
      assertThat(Info.of(client).number("loading")).isZero();
    } finally {
      mayRead.complete(null);
      starting.get().close();
    }
  }

  @Test
  void aFullDiskHoldsAndThenRefusesWritesUntilThereIsRoom() throws IOException {
    var disk = new HookedDisk(directory);
    var http = new ApiClient(ServerUnderTest.freePort());
    try (Server server = disk.serve(Settings.builder().set("http-port", "" + http.port()).build());
        var writer = RespClient.connect(server.port());
        var other = RespClient.connect(server.port())) {
      // In another database, since a read waits for unsafe writes to the partition that it reads.
      other.call("SELECT", 1);
      other.call("SET", "old", "v");
      disk.fillUp();
      writer.send("SET", "k", "v");
      eventually(
          () -> assertThat(Info.of(other).fields()).containsEntry("aof_last_write_status", "err"));

      assertThat(other.call("SET", "refused", "v")).startsWith("-MISCONF").contains("No space");
      assertThat(other.query("GET", "old").text()).isEqualTo("v");
      assertThat(http.get("/ready").body()).isEqualTo("ready: the disk refuses writes\n");
      assertThat(http.get("/metrics").body()).contains("santoku_disk_refuses_writes 1");
      assertThat(writer.staysSilentFor(Duration.ofMillis(200))).isTrue();

      disk.makeRoom();

      assertThat(writer.read()).isEqualTo(Resp.OK);
      eventually(() -> assertThat(other.query("SET", "new", "v")).isEqualTo(Resp.OK));
      assertThat(other.query("KEYS", "*").texts()).containsExactlyInAnyOrder("old", "new");
    }
  }

  @Test
  void aFullDiskHoldsAndThenRefusesSqlToo() throws IOException {
    var disk = new HookedDisk(directory);
    try (Server server = disk.serve(Settings.builder().build());
        var writer = RespClient.connect(server.port());
        var reader = RespClient.connect(server.port());
        var other = RespClient.connect(server.port())) {
      writer.call("SQL", "CREATE TABLE t (id INT PRIMARY KEY)");
      disk.fillUp();
      writer.send("SQL", "INSERT INTO t VALUES (1)");
      eventually(
          () -> assertThat(Info.of(other).fields()).containsEntry("aof_last_write_status", "err"));
      assertThat(other.call("SQL", "INSERT INTO t VALUES (2)")).startsWith("-MISCONF");
      reader.send("SQL", "SELECT * FROM t");
      assertThat(writer.staysSilentFor(Duration.ofMillis(200))).isTrue();
      assertThat(reader.staysSilentFor(Duration.ofMillis(200))).isTrue();

      disk.makeRoom();
      assertThat(writer.read().asLong()).isOne();
      assertThat(reader.read().elements()).hasSize(2);
    }
    try (var server = ServerUnderTest.start("dir " + directory);
        RespClient client = server.connect()) {
      assertThat(client.query("SQL", "SELECT sum(id) FROM t").get(1).texts()).containsExactly("1");
    }
  }

  @Test
  void aFullDiskHoldsAndThenRefusesMemcachedWritesToo() throws IOException {
    var disk = new HookedDisk(directory);
    try (Server server =
            Server.start(
                Settings.builder().build(),
                InstantSource.system(),
                disk,
                Set.of(SettingCatalog.PORT, MemcachedSettings.MEMCACHED_PORT));
        var writer = new MemcachedSocket(server.memcachedPort());
        var other = new MemcachedSocket(server.memcachedPort());
        var operator = RespClient.connect(server.port())) {
      disk.fillUp();
      writer.send("set k 0 0 1\r\nv\r\n");
      eventually(() ->
          assertThat(Info.of(operator).fields()).containsEntry("aof_last_write_status", "err"));

      assertThat(other.call("set refused 0 0 1", "v"))
          .startsWith("SERVER_ERROR")
          .contains("No space");
      assertThat(writer.staysSilent()).isTrue();

      disk.makeRoom();
      assertThat(writer.readLine()).isEqualTo("STORED");
      assertThat(operator.query("KEYS", "*").texts()).containsExactly("k");
    }
  }

  @Test
  void aFullDiskHoldsAndThenRefusesWritesToSpacesToo() throws Exception {
    Path app =
        Files.writeString(
            directory.resolve("init.lua"),
            "box.schema.user.grant('guest', 'super') box.schema.space.create('s'):create_index('id')");
    int space = 512;
    var disk = new HookedDisk(directory);
    try (Server server =
            Server.start(
                Settings.builder().set("app", app.toString()).build(),
                InstantSource.system(),
                disk,
                Set.of(SettingCatalog.PORT, TarantoolSettings.TARANTOOL_PORT));
        var writer = new IprotoSocket(server.tarantoolPort());
        var other = new IprotoSocket(server.tarantoolPort());
        var operator = RespClient.connect(server.port())) {
      other.insert(space, 1).data();
      disk.fillUp();
      var held = new FutureTask<>(() -> writer.insert(space, 2));
      new Thread(held).start();
      eventually(() ->
          assertThat(Info.of(operator).fields()).containsEntry("aof_last_write_status", "err"));

      assertThat(other.insert(space, 3).shown()).startsWith("40: ").contains("No space");
      assertThat(held).isNotDone();

      disk.makeRoom();
      assertThat(held.get().shown()).isEqualTo("[[2]]");
      assertThat(other.eval("return box.space.s:len()").shown()).isEqualTo("[2]");
    }
  }

  @Test
  void deletingByPrefixWaitsForASlowDiskAndSaysHowFarItGotOnAFullOne() throws IOException {
    // Their deletions come to more than the log lets wait.
    int keys = 3000;
    String prefix = "p".repeat(16 << 10);
    var disk = new HookedDisk(directory);
    var mayWrite = new CompletableFuture<Void>();
    try (Server server = disk.serve(Settings.builder().set("save", "").build());
        var deleter = RespClient.connect(server.port());
        var other = RespClient.connect(server.port())) {
      Keys.fill(deleter, prefix, keys, "v");
      disk.beforeWrite =
          () -> {
            mayWrite.join();
            throw new IOException("No space left on device");
          };

      deleter.send("DELPREFIX", prefix);
      try {
        assertThat(deleter.staysSilentFor(Duration.ofSeconds(1))).isTrue();
      } finally {
        mayWrite.complete(null);
      }
      eventually(() -> assertThat(Info.of(other).fields()).containsKey("errorstat_MISCONF"));
      disk.makeRoom();

      String error = deleter.read().text();
      long left = deleter.query("DBSIZE").asLong();
      assertThat(left).isPositive();
      assertThat(error)
          .startsWith("MISCONF")
          .endsWith("(stopped after deleting " + (keys - left) + " keys)");
    }
  }

  @Test
  void withoutALogAFailedSnapshotStopsWritesAndShutdown() throws IOException {
    var disk = new HookedDisk(directory);
    try (Server server = disk.serve(Settings.builder().set("appendonly", "no").build());
        var client = RespClient.connect(server.port())) {
      client.call("SET", "k", "v");
      disk.fillUp();

      assertThat(client.call("SAVE")).startsWith("-ERR").contains("No space");
      assertThat(client.call("SET", "k", "refused")).startsWith("-MISCONF");
      assertThat(client.call("SHUTDOWN")).startsWith("-ERR");
      assertThat(client.query("GET", "k").text()).isEqualTo("v");
      assertThat(Info.of(client).fields()).containsEntry("rdb_last_bgsave_status", "err");

      disk.makeRoom();

      assertThat(client.query("SAVE")).isEqualTo(Resp.OK);
      assertThat(client.query("SET", "k", "accepted")).isEqualTo(Resp.OK);
    }
  }
}
