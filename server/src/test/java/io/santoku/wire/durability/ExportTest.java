package io.santoku.wire.durability;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Dataset;
import io.santoku.wire.RealRedis;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.ToolRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// `santoku export`, beside a running server.
class ExportTest {
  @TempDir Path data;
  @TempDir Path output;

  @AutoClose private ServerUnderTest server;
  private RespClient client;
  private Path file;

  @BeforeEach
  void start() {
    server =
        ServerUnderTest.startWithMemcached(InstantSource.system(), "dir " + data, "appendonly yes");
    client = server.connect();
    file = output.resolve("dump.rdb");
  }

  @Test
  void theVersionIsTheOldestThatHoldsTheData() throws IOException {
    client.call("SET", "k", "v", "EX", 1000);
    assertThat(exportedHeader()).isEqualTo("REDIS0006");
    addLibrary();
    assertThat(exportedHeader()).isEqualTo("REDIS0010");
    client.call("XADD", "s", "*", "f", "v");
    assertThat(exportedHeader()).isEqualTo("REDIS0011");
    client.call("HSETEX", "h", "EX", 1000, "FIELDS", 1, "f", "v");
    assertThat(exportedHeader()).isEqualTo("REDIS0012");
    assertThat(exportedHeader("--rdb-version", 80)).isEqualTo("VALKEY080");
    assertThat(output.toFile().list()).containsExactly("dump.rdb");
  }

  @Test
  void whatIsLeftOutIsNamed() {
    fill(3);
    client.call("SQL", "CREATE TABLE t (id INTEGER PRIMARY KEY)");
    client.call("SQL", "INSERT INTO t VALUES (1)");
    server.connectMemcached().call("set flagged 5 0 1", "x");

    ToolRun run = ToolRun.of("export", data, file, "--rdb-version", 8);

    assertThat(run.status()).isZero();
    assertThat(run.errors())
        .contains("spaces and SQL tables (1 space)", "function libraries")
        .contains("flags (1 key, such as 'flagged' in database 0)")
        .contains("streams", "'stream'", "deadlines of hash fields", "'hash'");
  }

  @Test
  void aFailureLeavesTheOldFile() throws IOException {
    Files.writeString(file, "old");

    assertThat(ToolRun.of("export", output, file).errors()).contains("no Santoku data");
    assertThat(ToolRun.of("export", data, file, "--rdb-version", 15).status()).isEqualTo(2);
    assertThat(ToolRun.of("export", data, output).status()).isEqualTo(1);

    assertThat(file).hasContent("old");
  }

  @Tag("peers")
  @ParameterizedTest
  @CsvSource({"redis, 12", "redis, 14", "valkey, 80"})
  void aPeerLoadsTheSameData(String name, int version) throws IOException, InterruptedException {
    fill(5);
    client.call("SELECT", 3);
    fill(20_000);

    exportedHeader("--rdb-version", version);

    try (var real = RealRedis.start(name, "--dir", output.toString());
        var peer = RespClient.connect(real.port())) {
      Dataset.assertSame(client, peer, name);
    }
  }

  @Tag("peers")
  @ParameterizedTest
  @CsvSource({"redis, 6, 5", "redis, 9, 6", "valkey, 10, 6", "valkey, 11, 6"})
  void aPeerLoadsOlderVersions(String name, int version, int keys)
      throws IOException, InterruptedException {
    fill(300);

    exportedHeader("--rdb-version", version);

    try (var real = RealRedis.start(name, "--dir", output.toString());
        var peer = RespClient.connect(real.port())) {
      assertThat(peer.query("DBSIZE")).isEqualTo(Resp.integer(keys));
      assertThat(peer.query("HLEN", "hash")).isEqualTo(Resp.integer(300));
    }
  }

  private void fill(int items) {
    String script =
        """
        for i = 1, ARGV[1] do
          redis.call('LPUSH', 'list', i)
          redis.call('SADD', 'set', 'member' .. i)
          redis.call('ZADD', 'zset', -i / 3, i)
          redis.call('HSET', 'hash', i, i)
          redis.call('XADD', 'stream', i, 'field' .. i % 2, i)
          redis.call('APPEND', 'string', string.rep(i, 20))
        end
        """;
    client.call("EVAL", script, 0, items);
    client.call("HEXPIRE", "hash", 1000, "FIELDS", 1, 2);
    client.call("EXPIRE", "list", 1000);
    client.call("XGROUP", "CREATE", "stream", "group", 0);
    client.call("XREADGROUP", "GROUP", "group", "one", "COUNT", 2, "STREAMS", "stream", ">");
    client.call("XDEL", "stream", 1);
    addLibrary();
  }

  private void addLibrary() {
    client.call("FUNCTION", "LOAD", "#!lua name=one\nredis.register_function('f', function() end)");
  }

  private String exportedHeader(Object... options) throws IOException {
    ToolRun run = ToolRun.of("export", data, file, List.of(options));
    assertThat(run.status()).as(run.errors()).isZero();
    return Files.readString(file, ISO_8859_1).substring(0, 9);
  }
}
