package io.santoku.wire.inbound;

import static io.santoku.wire.RespClient.encode;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.disk.Listing;
import io.santoku.engine.disk.LocalDisk;
import io.santoku.wire.Payload;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.ToolRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/// Imports of files that are built here.
class ImportTest {
  private static final long YEAR_2200_MILLIS = 7_258_118_400_000L;
  private static final String LIBRARY =
      "#!lua name=lib\nredis.register_function('seven', function() return 7 end)";

  @TempDir Path directory;

  @Test
  void aFirstStartImportsAllOfAnRdbFileAndALaterOneNothing() throws IOException {
    var file =
        new HandmadeRdb().code("fa").text("redis-ver").text("7.4.0").code("f5").text(LIBRARY);
    file.code("fe00 fb0201 f4010100");
    Payload.OF_REDIS.forEach(payload -> file.value(payload.form(), payload));
    String large = "0123456789".repeat(30_000);
    file.string(large, large).code("02").text("empty set").code("00");
    file.deadline(1_000).string("expired", "v").deadline(YEAR_2200_MILLIS).string("lasting", "v");
    file.code("fd ffffff7f f83f").string("idle", "v").code("f905").string("frequent", "v");
    for (int i = 0; i < 20_000; i++) {
      file.code(i == 0 ? "fe0f" : "").string("key" + i, "value" + i);
    }
    String bytes = file.finish();
    write("old.rdb", bytes);

    try (var server = start("dbfilename old.rdb")) {
      RespClient client = server.connect();
      assertThat(Payload.OF_REDIS).allMatch(payload -> payload.isHeldBy(payload.form(), client));
      assertThat(client.query("DBSIZE").asLong()).isEqualTo(Payload.OF_REDIS.size() + 4);
      assertThat(client.query("GET", large).text()).isEqualTo(large);
      assertThat(client.query("PEXPIRETIME", "lasting").asLong()).isEqualTo(YEAR_2200_MILLIS);
      assertThat(client.query("PEXPIRETIME", "frequent").asLong()).isEqualTo(-1);
      assertThat(client.query("FCALL", "seven", 0).asLong()).isEqualTo(7);
      client.call("SELECT", 15);
      assertThat(client.query("DBSIZE").asLong()).isEqualTo(20_000);
      assertThat(client.query("GETDEL", "key19999").text()).isEqualTo("value19999");
    }
    try (var server = start("dbfilename old.rdb")) {
      RespClient client = server.connect();
      client.call("SELECT", 15);
      assertThat(client.query("DBSIZE").asLong()).isEqualTo(19_999);
    }
    assertThat(Files.readString(directory.resolve("old.rdb"), ISO_8859_1)).isEqualTo(bytes);
  }

  @Test
  void valkeysFilesHaveTypesOfTheirOwn() throws IOException {
    write("dump.rdb", new HandmadeRdb("VALKEY080").value("k", Payload.OF_VALKEY).finish());
    try (var server = start()) {
      assertThat(Payload.OF_VALKEY.isHeldBy("k", server.connect())).isTrue();
    }
  }

  static Stream<Arguments> unusableFiles() {
    String sound = new HandmadeRdb().string("k", "value").finish();
    String module = "8145e25238df912c03";
    return Stream.of(
        Arguments.of("dump.rdb", "not a dump", "not an RDB file"),
        Arguments.of("dump.rdb", sound.replace("value", "VALUE"), "checksum is wrong"),
        Arguments.of("dump.rdb", sound.substring(0, 22), "ends too soon, in the key 'k'"),
        Arguments.of("dump.rdb", new HandmadeRdb("REDIS0015").finish(), "version 15"),
        Arguments.of("dump.rdb", new HandmadeRdb().code("f7" + module).finish(), "'ReJSON-RL'"),
        Arguments.of(
            "dump.rdb",
            new HandmadeRdb().code("07").text("doc\n").code(module).finish(),
            "'ReJSON-RL' is not supported, in the key 'doc\\x0a' of database 0"),
        Arguments.of("dump.rdb", new HandmadeRdb().code("1c").text("a").finish(), "'array'"),
        Arguments.of("dump.rdb", new HandmadeRdb().code("63").finish(), "unknown type 99"),
        Arguments.of(
            "dump.rdb", new HandmadeRdb().code("fe10").string("k", "v").finish(), "'databases'"),
        Arguments.of(
            "dump.rdb", new HandmadeRdb().string("k", "v").string("k", "w").finish(), "twice"),
        Arguments.of("appendonly.aof", encode("JSON.SET", "doc", "$", 1), "'JSON.SET' 'doc'"),
        Arguments.of("appendonly.aof", encode("SHUTDOWN"), "not one that changes data"),
        Arguments.of("appendonly.aof", encode("SET", "k", "v") + "junk\r\n", "at byte 27"),
        Arguments.of(
            "appendonly.aof", encode("SET", "k", "v") + encode("INCR", "k"), "fails here"));
  }

  @ParameterizedTest(name = "{2}")
  @MethodSource("unusableFiles")
  void whatCannotBeReadIsNamedAndNothingIsWritten(String name, String bytes, String complaint)
      throws IOException {
    write(name, bytes);
    ToolRun run = ToolRun.of("import", directory.resolve(name), "--dir", directory);
    assertThat(run.status()).isOne();
    assertThat(run.errors()).contains(name, complaint);
    assertThat(Listing.of(new LocalDisk(directory)).readable()).isEmpty();
  }

  @Test
  void aStartThatFailsLeavesADirectoryThatImportsAgain() throws IOException {
    write("dump.rdb", new HandmadeRdb().string("a", "1").code("fe14").string("b", "2").finish());
    assertThatThrownBy(this::start).hasMessageContaining("database 20 is used");
    write("santoku-0000000001.snapshot.tmp", "what a crash has left");
    try (var server = start("databases 21")) {
      assertThat(server.connect().query("GET", "a").text()).isEqualTo("1");
    }
  }

  @Test
  void anAofSeesKeysThatHaveExpiredSinceAndLosesOnlyItsUnfinishedEnd() throws IOException {
    write(
        "appendonly.aof",
        new HandmadeRdb().deadline(1_000).string("saved", "1").finish()
            + (encode("INCR", "saved") + encode("PERSIST", "saved") + "#TS:1700000000\r\n")
            + (encode("SET", "gone", "v", "PXAT", 2_000) + encode("APPEND", "gone", "w"))
            + (encode("HSET", "h", "f", 1) + encode("HPEXPIREAT", "h", 3_000, "FIELDS", 1, "f"))
            + (encode("MULTI") + encode("HPERSIST", "h", "FIELDS", 1, "f") + encode("EXEC"))
            + encode("EVAL", "redis.call('SET', 'scripted', 'v')", 0)
            + (encode("MULTI") + encode("DEL", "saved") + "*2\r\n$3\r\nDE"));
    try (var server = start()) {
      RespClient client = server.connect();
      assertThat(client.query("KEYS", "*").texts()).containsOnly("saved", "h", "scripted");
      assertThat(client.query("GET", "saved").text()).isEqualTo("2");
    }
  }

  @Test
  void aManifestGivesTheOrderAndOnlyItsLastFileMayBeTorn() throws IOException {
    write(
        "appendonlydir/appendonly.aof.manifest",
        """
        # A comment
        file gone.aof seq 1 type h
        file "first one.aof" seq 2 type i startoffset 0
        file base.rdb seq 2 type b
        type i seq 3 file second.aof
        """);
    write("appendonlydir/base.rdb", new HandmadeRdb().string("k", "a").finish());
    String first = encode("APPEND", "k", "b") + encode("SELECT", 1);
    write("appendonlydir/first one.aof", first + "*3");
    write("appendonlydir/second.aof", encode("APPEND", "k", "c") + "*3");
    Object[] words = {"import", directory.resolve("appendonlydir"), "--dir", directory};
    assertThat(ToolRun.of(words).errors()).contains("first one.aof", "is not the last file");

    write("appendonlydir/first one.aof", first);
    assertThat(ToolRun.of(words).output()).startsWith("Imported 1 key");
    assertThat(ToolRun.of(words).errors()).contains("already holds data");
    try (var server = start()) {
      assertThat(server.connect().query("GET", "k").text()).isEqualTo("abc");
    }
  }

  @ParameterizedTest
  @CsvSource({"yes, 1, aof", "yes, 3, aof", "no, 3, rdb", "no, 1, "})
  void appendonlyChoosesButNeverAnOlderRdbFile(
      String appendOnly, int rdbSeconds, @Nullable String chosen) throws IOException {
    Path log = write("appendonly.aof", encode("SET", "k", "aof"));
    Path snapshot = write("dump.rdb", new HandmadeRdb().string("k", "rdb").finish());
    Files.setLastModifiedTime(log, FileTime.fromMillis(2_000));
    Files.setLastModifiedTime(snapshot, FileTime.fromMillis(rdbSeconds * 1_000L));
    if (chosen == null) {
      assertThatThrownBy(() -> start("appendonly " + appendOnly)).hasMessageContaining("older");
      return;
    }
    try (var server = start("appendonly " + appendOnly)) {
      assertThat(server.connect().query("GET", "k").text()).isEqualTo(chosen);
    }
  }

  private ServerUnderTest start(String... settings) {
    return ServerUnderTest.start(
        Stream.concat(Stream.of("dir " + directory, "appendonly yes"), Stream.of(settings))
            .toArray(String[]::new));
  }

  private Path write(String name, String bytes) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(Objects.requireNonNull(file.getParent()));
    return Files.writeString(file, bytes, ISO_8859_1);
  }
}
