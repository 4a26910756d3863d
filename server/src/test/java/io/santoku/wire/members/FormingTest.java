package io.santoku.wire.members;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.disk.LocalDisk;
import io.santoku.engine.durability.Backup;
import io.santoku.wire.Identity;
import io.santoku.wire.Info;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FormingTest {
  private Nodes nodes;

  @BeforeEach
  void prepare(@TempDir Path home) {
    nodes = new Nodes(home);
  }

  @AfterEach
  void stop() {
    nodes.close();
  }

  @Test
  void emptyNodesFoundASetThatOutlivesARestartOfAllAndALostDisk() throws IOException {
    nodes.start(0, nodes.peers(0, 1, 2));
    assertThat(nodes.query(0, "SET", "k", "v").text())
        .startsWith("MASTERDOWN This node is in no replica set yet: it waits for a majority");
    nodes.start(1, nodes.peers(0, 1, 2));
    nodes.start(2, nodes.peers(0, 1, 2));
    nodes.awaitMembers(0, 1, 2);
    RespClient client = nodes.connect(nodes.leader());
    client.query("SET", "saved", "1");
    assertThat(client.query("SAVE")).isEqualTo(Resp.OK);
    client.query("SET", "logged", "2");
    assertThat(client.query("WAITAOF", 1, 2, 0).wire()).isEqualTo("*2\r\n:1\r\n:2\r\n");
    assertThat(client.query("CONFIG", "GET", "raft-*").texts())
        .contains("raft-port")
        .doesNotContain("raft-secret", "shared");

    nodes.close();
    Files.move(nodes.directory(2), nodes.directory(2).resolveSibling("lost"));
    nodes.start(2, nodes.peers(0, 1, 2));
    nodes.start(0);
    nodes.start(1);

    for (int node = 0; node < 3; node++) {
      nodes.awaitValue(node, "saved", "1");
      nodes.awaitValue(node, "logged", "2");
    }
    nodes.awaitMembers(0, 1, 2);
  }

  @Test
  void aNodeWithDamagedFilesLeavesNoEventLoopBehind() throws IOException {
    Path shards = Files.createDirectories(nodes.directory(0).resolve("raft/shards"));
    Files.writeString(shards.resolve("node"), "damaged");
    var before = Thread.getAllStackTraces().keySet();

    assertThatThrownBy(() -> nodes.start(0, "cluster-enabled yes"))
        .hasMessageEndingWith("node is damaged");
    assertThat(Thread.getAllStackTraces().keySet())
        .filteredOn(thread -> thread.getName().startsWith("santoku-loop"))
        .isSubsetOf(before);
  }

  @Test
  void aSingleServerWithDataBecomesTheFirstMemberAndCanBeOneAgain() throws IOException {
    writeAsSingle(0, "old");
    writeAsSingle(3, "other");
    // What a crash leaves just before the directory becomes a member's.
    Files.createDirectories(nodes.directory(0).resolve("raft/snapshot/snapshot_1000"));

    nodes.start(1, nodes.peers(0, 1, 2));
    nodes.start(0, nodes.peers(0, 1, 2));
    nodes.start(2, nodes.peers(0));
    nodes.awaitMembers(0, 1, 2);
    nodes.awaitValue(1, "k", "old");
    nodes.awaitValue(2, "k", "old");
    assertThat(nodes.directory(0)).isDirectoryNotContaining("glob:**.wal");
    assertThat(nodes.directory(0).resolve("before-raft")).isDirectoryContaining("glob:**.wal");

    assertThatThrownBy(() -> nodes.start(3, nodes.peers(1)))
        .hasMessageContaining("has data, and " + nodes.address(1) + " belongs to a replica set");
    nodes.startSingle(3);
    nodes.awaitValue(3, "k", "other");
    nodes.stop(3);

    nodes.query(nodes.leader(), "SET", "k", "new");
    nodes.awaitValue(2, "k", "new");
    assertThat(nodes.query(2, "SAVE")).isEqualTo(Resp.OK);
    nodes.stop(2);
    assertThatThrownBy(() -> nodes.startSingle(2)).hasMessageContaining("needs raft-port");
    assertThatThrownBy(() -> nodes.start(2, "raft-announce " + nodes.address(3)))
        .hasMessageContaining("belongs to the member " + nodes.address(2));
    Backup.copy(
        new LocalDisk(nodes.directory(2).resolve("raft/base")), new LocalDisk(nodes.directory(4)));
    nodes.startSingle(4);
    nodes.awaitValue(4, "k", "new");
  }

  @Test
  void redisFilesAreImportedByAFirstMemberOnce() throws IOException {
    Files.writeString(
        nodes.directory(0).resolve("appendonly.aof"), RespClient.encode("SET", "k", "old"));
    nodes.start(0);
    nodes.awaitValue(nodes.leader(), "k", "old");
    nodes.query(0, "SET", "k", "new");

    nodes.stop(0);
    nodes.start(0);

    nodes.awaitValue(nodes.leader(), "k", "new");
    assertThat(nodes.directory(0)).isDirectoryNotContaining("glob:**.snapshot");
  }

  @Test
  void aNodeNeedsTheSetsSecret() {
    assertThatThrownBy(() -> nodes.startSingle(0, "raft-port 1"))
        .hasMessageContaining("needs raft-secret");
    nodes.start(0, nodes.peers(0));
    nodes.start(1, nodes.peers(0), "raft-secret another");

    assertThat(nodes.query(nodes.leader(), "RAFT", "ADD", nodes.address(1)).text())
        .startsWith("ERR Cannot change the set: " + nodes.address(1) + " does not answer")
        .contains("secret");
    assertThat(nodes.status(1, "state")).isEqualTo("empty");
    nodes.awaitMembers(0);
  }

  @Test
  void nodesThatUseTlsTalkOnlyToEachOther(@TempDir Path certificates) {
    var settings = new ArrayList<>(Identity.authority("set").serverSettings(certificates));
    settings.addAll(List.of("raft-tls yes", nodes.peers(0)));
    nodes.start(0, settings.toArray(String[]::new));
    nodes.start(1, settings.toArray(String[]::new));
    nodes.start(2);
    nodes.awaitMembers(0, 1);

    assertThat(nodes.query(0, "RAFT", "ADD", nodes.address(2)).text()).contains("does not answer");
  }

  @Test
  void aDirectoryHasOneMemberAtATime() {
    nodes.start(0);
    assertThatThrownBy(() -> nodes.start(1, "dir " + nodes.directory(0)))
        .hasMessageContaining(nodes.directory(0).resolve("raft").toString());
  }

  @Test
  void aGrowingLogLeadsToSnapshotsFromWhichANewNodeStarts() {
    nodes.start(
        0,
        nodes.peers(0),
        "appendonly no",
        "auto-aof-rewrite-min-size 1kb",
        "auto-aof-rewrite-percentage 1");
    RespClient client = nodes.connect(nodes.leader());
    // Raft keeps the log back to the snapshot before the latest.
    for (int round = 1; round <= 2; round++) {
      long before = Info.of(client).number("rdb_saves");
      client.query("SET", "k" + round, "v".repeat(10_000));
      eventually(() -> assertThat(Info.of(client).number("rdb_saves")).isGreaterThan(before));
    }

    nodes.start(1, nodes.peers(0));

    nodes.awaitValue(1, "k1", "v".repeat(10_000));
    assertThat(nodes.directory(1).resolve("raft/base")).isDirectoryContaining("glob:**.snapshot");
  }

  private void writeAsSingle(int node, String value) {
    nodes.startSingle(node);
    assertThat(nodes.query(node, "SET", "k", value)).isEqualTo(Resp.OK);
    nodes.stop(node);
  }
}
