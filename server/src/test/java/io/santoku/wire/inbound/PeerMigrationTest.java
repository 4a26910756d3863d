package io.santoku.wire.inbound;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Dataset;
import io.santoku.wire.Info;
import io.santoku.wire.RealRedis;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Every way of moving data from a real server, and back.
@Tag("peers")
@ParameterizedClass
@ValueSource(strings = {RealRedis.REFERENCE, RealRedis.VALKEY})
class PeerMigrationTest {
  @Parameter String peerName;
  @TempDir Path directory;
  @AutoClose private RealRedis peerServer;
  @AutoClose private RespClient peer;
  private final Writes writes = new Writes(Long.getLong("migration.seed", 1));

  @BeforeEach
  void startPeer() throws IOException, InterruptedException {
    peerServer = RealRedis.start(peerName, "--dir", directory.toString());
    peer = RespClient.connect(peerServer.port());
    peer.call("CONFIG", "SET", "repl-diskless-sync-delay", 0, "repl-backlog-size", "64mb");
    writes.send(peer, 60);
  }

  @Test
  void itsRdbFileIsImported() {
    assertThat(peer.query("SAVE")).isEqualTo(Resp.OK);
    assertImported();
  }

  @ParameterizedTest
  @ValueSource(strings = {"yes", "no"})
  void itsAofDirectoryIsImported(String withPreamble) throws IOException, InterruptedException {
    peer.call(
        "CONFIG", "SET", "aof-use-rdb-preamble", withPreamble, "aof-timestamp-enabled", "yes");
    peer.call("CONFIG", "SET", "appendfsync", "always", "appendonly", "yes");
    eventually(() ->
        assertThat(Info.of(peer).fields())
            .containsEntry("aof_rewrite_in_progress", "0")
            .containsEntry("aof_rewrite_scheduled", "0"));
    writes.send(peer, 60);
    // Commands do not restore all that a server knows of a stream, so it has to load them too.
    peer.close();
    peerServer.close();
    peerServer = RealRedis.start(peerName, "--dir", directory.toString(), "--appendonly", "yes");
    peer = RespClient.connect(peerServer.port());
    assertImported();
  }

  @ParameterizedTest
  @ValueSource(strings = {"yes", "no"})
  void aLiveMigrationAndTheWayBackLoseNothing(String isDiskless, @TempDir Path ours) {
    peer.call("CONFIG", "SET", "repl-diskless-sync", isDiskless);
    try (var server = ServerUnderTest.start("dir " + ours, "appendonly yes")) {
      RespClient santoku = server.connect();
      writes.during(peerServer.port(), () -> Links.follow(santoku, peerServer.port()));
      writes.during(
          peerServer.port(),
          () -> {
            assertThat(peer.query("CLIENT", "KILL", "TYPE", "replica").asLong()).isOne();
            eventually(() -> assertThat(Info.of(peer).number("sync_partial_ok")).isOne());
          });
      Links.awaitSameContents(peer, santoku);
      assertThat(Info.of(peer).number("sync_full")).isOne();

      assertThat(santoku.query("REPLICAOF", "NO", "ONE")).isEqualTo(Resp.OK);
      writes.during(server.port(), () -> Links.follow(peer, server.port()));
      writes.send(santoku, 40);
      Links.awaitSameContents(santoku, peer);
    }
  }

  @Test
  void migrateMovesEveryTypeBothWays() {
    try (var server = ServerUnderTest.start()) {
      RespClient santoku = server.connect();
      List<String> keys = peer.query("KEYS", "*").texts();
      // A lifetime travels as a duration, so its end may move a little.
      keys.forEach(key -> peer.call("PERSIST", key));
      Map<String, String> before = Dataset.of(peer);
      assertThat(migrate(peer, server.port(), keys)).isEqualTo(Resp.OK);
      assertThat(peer.query("DBSIZE").asLong()).isZero();
      Map<String, String> moved = Dataset.of(santoku);
      assertThat(moved).hasSameSizeAs(keys);
      assertThat(before).containsAllEntriesOf(moved);

      Resp reply = migrate(santoku, peerServer.port(), keys);
      Map<String, String> stayed = Dataset.of(santoku);
      if (peerName.equals(RealRedis.VALKEY)) {
        assertThat(reply.text()).contains("payload version");
        assertThat(stayed.keySet()).allMatch(key -> key.startsWith("0 hash"));
      } else {
        assertThat(reply).isEqualTo(Resp.OK);
        assertThat(stayed).isEmpty();
      }
      stayed.putAll(Dataset.of(peer));
      Dataset.assertSame(before, stayed, "after both migrations");
    }
  }

  private void assertImported() {
    try (var server = ServerUnderTest.start("dir " + directory, "appendonly yes")) {
      Dataset.assertSame(peer, server.connect(), "the import");
    }
  }

  private static Resp migrate(RespClient from, int port, List<String> keys) {
    return from.query("MIGRATE", "127.0.0.1", port, "", 0, 30_000, "KEYS", keys);
  }
}
