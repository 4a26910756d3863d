package io.santoku.wire.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.disk.NoDisk;
import io.santoku.server.Server;
import io.santoku.server.config.SettingCatalog;
import io.santoku.server.config.Settings;
import io.santoku.wire.Info;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// `CONFIG REWRITE` as a client sees it, and with users.
class RewriteAndRestartTest {
  @TempDir Path directory;
  private Server server;
  private RespClient client;

  @AfterEach
  void stop() {
    if (server != null) {
      client.close();
      server.close();
    }
  }

  @Test
  void aServerWithNoFileSaysSo() {
    try (var embedded = ServerUnderTest.start()) {
      assertThat(embedded.connect().call("CONFIG", "REWRITE"))
          .isEqualTo("-ERR The server is running without a config file\r\n");
    }
  }

  @Test
  void settingsAndUsersSurviveARestart() throws IOException {
    start("# Staff\nuser ann on >plain ~a* +get\nuser gone on\nrename-command KEYS LISTKEYS\n");
    ok("CONFIG", "SET", "maxmemory", "3gb");
    ok("ACL", "SETUSER", "b\"o'b\377", "on", ">pw", "~\\x41\"*", "(%R~'x* +get)", "&news");
    client.call("ACL", "DELUSER", "gone");
    Resp users = client.query("ACL", "LIST");

    rewriteAndRestart();

    assertThat(client.query("ACL", "LIST")).isEqualTo(users);
    assertThat(Info.of(client).fields())
        .containsEntry("maxmemory", "3221225472")
        .containsEntry("config_file", file().toString());
    assertThat(client.query("LISTKEYS", "*").texts()).isEmpty();
    assertThat(file()).content().contains("# Staff\nuser ann on ").doesNotContain("plain", "gone");
  }

  @Test
  void aNewPasswordOutlivesAnOldLineForTheDefaultUser() throws IOException {
    start("user default on >old ~* &* +@all\n");
    ok("AUTH", "old");
    ok("CONFIG", "SET", "requirepass", "new");

    rewriteAndRestart();

    assertThat(client.call("AUTH", "old")).startsWith("-WRONGPASS");
    ok("AUTH", "new");
  }

  @Test
  void aUserOfAnIncludedFileIsNotRepeatedAndMayNotHaveChanged() throws IOException {
    Path included = Files.writeString(directory.resolve("users"), "user ann on >pw +get\n");
    start("include " + included + "\n");
    ok("ACL", "SETUSER", "bob");

    rewriteAndRestart();
    assertThat(client.query("ACL", "USERS").texts()).containsExactly("ann", "bob", "default");

    ok("ACL", "SETUSER", "ann", "off");
    assertThat(client.query("CONFIG", "REWRITE").text())
        .endsWith(included + ":1: this user has changed, and included files are not rewritten");
  }

  @Test
  void usersOfAnAclFileStayOutOfIt() throws IOException {
    start("aclfile " + Files.writeString(directory.resolve("users"), "user ann on\n") + "\n");

    rewriteAndRestart();

    assertThat(file()).content().doesNotContain("user ");
  }

  @Test
  void itRunsInsideATransaction() throws IOException {
    start("");

    List<Resp> replies =
        client.pipeline(
            List.of(
                List.of("MULTI"),
                List.of("CONFIG", "SET", "timeout", "99"),
                List.of("CONFIG", "REWRITE"),
                List.of("EXEC")));

    assertThat(replies.getLast().elements()).containsExactly(Resp.OK, Resp.OK);
    assertThat(file()).content().contains("timeout 99\n");
  }

  private void start(String lines) throws IOException {
    Files.writeString(file(), "appendonly no\nsave ''\n" + lines);
    start();
  }

  private void start() throws IOException {
    Settings settings = Settings.builder().load(file()).build();
    server =
        Server.start(settings, InstantSource.system(), new NoDisk(), Set.of(SettingCatalog.PORT));
    client = RespClient.connect(server.port());
  }

  private void rewriteAndRestart() throws IOException {
    ok("CONFIG", "REWRITE");
    stop();
    start();
  }

  private Path file() {
    return directory.resolve("santoku.conf");
  }

  private void ok(Object... command) {
    assertThat(client.query(command)).isEqualTo(Resp.OK);
  }
}
