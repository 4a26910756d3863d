package io.santoku.wire.console;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.ToolRun;
import io.santoku.wire.durability.DataFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class BackupsApiTest {
  @TempDir Path home;
  @AutoClose ConsoleUnderTest console;
  private ApiClient api;

  @Test
  void aBackupRestoresWhetherTheLogIsOnOrOff() {
    start("appendonly yes");
    console.redis().call("SET", "k", "logged");
    JsonNode first = make();
    assertThat(snapshots().path("lastSnapshotAtMillis").isNull()).isTrue();
    console.redis().call("CONFIG", "SET", "appendonly", "no");
    console.redis().call("SET", "k", "only in memory");
    JsonNode second = make();

    assertThat(restoredValue(first)).isEqualTo("logged");
    assertThat(restoredValue(second)).isEqualTo("only in memory");
    assertThat(listing().path("backups")).containsExactly(second, first);
  }

  @Test
  void theBackupOfAMemberOfAReplicaSetRestores() {
    startAsOnlyMember();

    assertThat(restoredValue(make())).isEqualTo("v");
  }

  @Test
  void aNodeOfAClusterTakesSnapshotsButRefusesToBackUp() {
    startAsOnlyMember("cluster-enabled yes", "cluster-shards 2", "cluster-copies 1");

    api.post("/api/snapshots/take").ok();

    eventually(() -> assertThat(snapshots().path("lastSnapshotAtMillis").isNumber()).isTrue());
    assertThat(api.post("/api/backups/make").error())
        .startsWith("409 A cluster cannot be backed up");
  }

  @Test
  void aSnapshotThatFailsIsShownAndMakesNoBackup() throws IOException {
    Path data = Files.createDirectory(home.resolve("data"));
    start("dir " + data, "appendonly no", "save ", "backup-dir " + home.resolve("backups"));
    Files.move(data, home.resolve("elsewhere"));

    assertThat(failureOf("make")).startsWith("The snapshot failed: ").doesNotContain("Exception");

    eventually(() -> assertThat(snapshots().path("failure").toString()).contains(data.toString()));
    console.redis().call("ACL", "SETUSER", "watcher", "on", ">pw", "+info");
    assertThat(api.as("watcher", "pw").get("/api/snapshots").ok().get("failure").asString())
        .isEqualTo("the server's log says why");
    assertThat(listing().path("backups")).isEmpty();
  }

  @Test
  void verifyingFindsDamageAndDeletingLeavesNothing() throws IOException {
    start("appendonly yes");
    console.redis().call("SET", "k", "v".repeat(100));
    console.redis().call("SET", "k", "w".repeat(100));
    console.redis().call("SAVE");
    JsonNode backup = make();
    String name = backup.path("name").asString();
    assertThat(failureOf("verify", "name", name)).isEmpty();

    DataFiles.damageFirstFrame(
        DataFiles.snapshots(Path.of(backup.path("path").asString())).getLast());
    assertThat(failureOf("verify", "name", name)).contains(".snapshot");

    api.post("/api/backups/delete", "name", name).ok();
    assertThat(home.resolve("backups")).isEmptyDirectory();
  }

  @Test
  void whatFailsIsReportedAndNeverLooksWhole() throws IOException {
    start("appendonly yes");
    console.redis().call("SET", "k", "v".repeat(100));
    api.post("/api/snapshots/take").ok();
    eventually(() -> assertThat(snapshots().path("snapshotBytes").asInt(0)).isPositive());
    DataFiles.damageFirstFrame(DataFiles.snapshots(home).getLast());

    assertThat(failureOf("make")).contains("The copy is not sound");
    assertThat(home.resolve("backups")).isEmptyDirectory();

    String leftByACrash = "backup-20260101T000000.000Z.partial";
    Files.createDirectory(home.resolve("backups").resolve(leftByACrash));
    assertThat(listing().findValuesAsString("isWhole")).containsExactly("false");
    assertThat(api.post("/api/backups/verify", "name", leftByACrash).error())
        .contains("not finished");
    api.post("/api/backups/delete", "name", leftByACrash).ok();
    assertThat(home.resolve("backups")).isEmptyDirectory();
  }

  @Test
  void touchesNothingButItsOwnBackups() throws IOException {
    start();
    Path other = Files.createDirectories(home.resolve("backups/other"));
    Files.writeString(other.resolve("file"), "kept");
    String link = "backup-20260101T000000.000Z";
    Files.createSymbolicLink(other.resolveSibling(link), other);

    for (String name : List.of("other", "..", "", link, link + "/..", other.toString(), "\0")) {
      assertThat(api.post("/api/backups/delete", "name", name).error())
          .isEqualTo("409 There is no such backup");
    }
    assertThat(listing().path("backups")).isEmpty();
    assertThat(other.resolve("file")).hasContent("kept");
  }

  @Test
  void obeysTheUsersRights() {
    start();
    console.redis().call("ACL", "SETUSER", "app", "on", ">pw", "~*", "+@all", "-@dangerous");
    console.redis().call("ACL", "SETUSER", "viewer", "on", ">pw", "+multi", "+config|get");
    console.redis().call("ACL", "SETUSER", "cron", "on", ">pw", "+multi", "+bgsave", "+config|get");
    ApiClient app = api.as("app", "pw");
    ApiClient viewer = api.as("viewer", "pw");
    api = api.as("cron", "pw");
    String name = make().path("name").asString();

    assertThat(
            List.of(
                app.get("/api/snapshots"),
                app.post("/api/snapshots/take"),
                app.get("/api/backups"),
                viewer.post("/api/backups/make"),
                viewer.post("/api/backups/verify", "name", name),
                api.post("/api/backups/delete", "name", name)))
        .allSatisfy(reply -> assertThat(reply.error()).startsWith("403 NOPERM"));
    assertThat(listing().path("backups")).hasSize(1);
  }

  @Test
  void saysSoWithoutADirectory() {
    console = ConsoleUnderTest.start();
    api = console.api();

    assertThat(listing().path("obstacle").asString()).contains("no dir");
    assertThat(api.post("/api/backups/make").error()).startsWith("409 This server has no dir");
    assertThat(api.post("/api/snapshots/take").error()).startsWith("409 This server has no dir");
  }

  private void start(String... settings) {
    var all = new ArrayList<>(List.of("dir " + home));
    all.addAll(List.of(settings));
    console = ConsoleUnderTest.start(all.toArray(String[]::new));
    api = console.api();
  }

  /// Once it has set `k` to `v`.
  private void startAsOnlyMember(String... settings) {
    int port = ServerUnderTest.freePort();
    var all = new ArrayList<>(List.of(settings));
    all.addAll(List.of("raft-port " + port, "raft-peers 127.0.0.1:" + port, "raft-secret shared"));
    start(all.toArray(String[]::new));
    eventually(() -> assertThat(console.server().connect().call("SET", "k", "v")).contains("OK"));
  }

  private JsonNode snapshots() {
    return api.get("/api/snapshots").ok();
  }

  private JsonNode listing() {
    return api.get("/api/backups").ok();
  }

  private JsonNode make() {
    assertThat(failureOf("make")).isEmpty();
    return listing().at("/backups/0");
  }

  /// Runs a job to its end. The result is empty if it succeeded.
  private String failureOf(String job, Object... request) {
    api.post("/api/backups/" + job, request).ok();
    eventually(() -> assertThat(listing().at("/job/isRunning").asBoolean()).isFalse());
    JsonNode failure = listing().at("/job/failure");
    return failure.isNull() ? "" : failure.asString();
  }

  private String restoredValue(JsonNode backup) {
    Path target = home.resolve("restored-" + backup.path("name").asString());
    ToolRun restore = ToolRun.of("restore", backup.path("path").asString(), target);
    assertThat(restore.status()).as(restore.errors()).isZero();
    try (var restored = ServerUnderTest.start("dir " + target)) {
      return restored.connect().query("GET", "k").text();
    }
  }
}
