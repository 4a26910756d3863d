package io.santoku.wire.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// `user`, `aclfile` and `rename-command`.
class AccessSettingsTest {
  @TempDir Path directory;

  @Test
  void directivesDefineUsers() {
    try (var server =
        ServerUnderTest.start("user default off", "user ann on \">two words\" (+get ~a)")) {
      RespClient client = server.connect();
      assertThat(client.call("GET", "a")).startsWith("-NOAUTH");
      assertThat(client.query("AUTH", "ann", "two words")).isEqualTo(Resp.OK);
      assertThat(client.query("GET", "a").isNull()).isTrue();
      assertThat(client.call("GET", "b")).startsWith("-NOPERM");
    }
  }

  @Test
  void requirepassOverrulesADefaultUserWithNoPassword() throws IOException {
    for (String users : List.of("user default on nopass ~* +@all", aclFile("user ann"))) {
      try (var server = ServerUnderTest.start("requirepass secret", users)) {
        RespClient client = server.connect();
        assertThat(client.call("PING")).startsWith("-NOAUTH");
        assertThat(client.query("AUTH", "secret")).isEqualTo(Resp.OK);
      }
    }
  }

  @Test
  void savedUsersComeBackExactly() throws IOException {
    String setting = aclFile("");
    Resp saved;
    try (var server = ServerUnderTest.start(setting)) {
      RespClient admin = server.connect();
      admin.call("ACL", "SETUSER", "a\"nn", "on", ">p", "%RW~*", "~'\\", "&a)", "(+select|0 ~\")");
      saved = admin.query("ACL", "LIST");
      assertThat(admin.query("ACL", "SAVE")).isEqualTo(Resp.OK);
    }
    try (var server = ServerUnderTest.start(setting);
        var files = Files.list(directory)) {
      assertThat(server.connect().query("ACL", "LIST")).isEqualTo(saved);
      assertThat(server.connect().query("AUTH", "a\"nn", "p")).isEqualTo(Resp.OK);
      assertThat(files).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"~a\nuser eve", "&a b", "+select|0 +@all", "(~a) +@all)"})
  void aRuleThatWouldReadBackAsAnotherIsRefused(String rule) {
    try (var server = ServerUnderTest.start()) {
      assertThat(server.connect().query("ACL", "SETUSER", "ann", rule).text())
          .endsWith("Syntax error");
    }
  }

  @Test
  void loadingKeepsTheClientsOfUsersThatStay() throws IOException {
    try (var server = ServerUnderTest.start(aclFile("user ann on nopass\nuser bob on nopass"))) {
      RespClient ann = server.connect();
      RespClient bob = server.connect();
      ann.call("AUTH", "ann", "");
      bob.call("AUTH", "bob", "");

      aclFile("# Only Ann\r\nuser ann on nopass +acl|whoami\r\n");
      assertThat(server.connect().query("ACL", "LOAD")).isEqualTo(Resp.OK);

      assertThat(ann.query("ACL", "WHOAMI").text()).isEqualTo("ann");
      assertThat(bob.readUntilClosed()).isEmpty();
    }
  }

  @Test
  void aFaultyOrMissingFileChangesNothing() throws IOException {
    try (var server = ServerUnderTest.start(aclFile("user ann"))) {
      RespClient admin = server.connect();

      aclFile("user bob\nuser eve >half hunter2\nuser bob\nnonsense");
      assertThat(admin.call("ACL", "LOAD"))
          .contains(":2: Syntax error", ":3: Duplicate user 'bob' found", ":4 should start with")
          .doesNotContain("hunter2");
      Files.delete(directory.resolve("users.acl"));
      assertThat(admin.call("ACL", "LOAD")).startsWith("-ERR Error loading ACLs");

      assertThat(admin.query("ACL", "USERS").texts()).containsExactly("ann", "default");
    }
  }

  @Test
  void aRenamedCommandAnswersOnlyToItsNewNameAndKeepsItsRulesAndSecrets() {
    try (var server =
        ServerUnderTest.start(
            "rename-command CONFIG Setup",
            "rename-command sql \"\"",
            "rename-command flushall \"\"",
            "slowlog-log-slower-than 0",
            "user ann on nopass +@all -config|set")) {
      RespClient client = server.connect();
      assertThat(client.call("CONFIG", "GET", "port")).startsWith("-ERR unknown command");
      assertThat(client.call("FLUSHALL")).startsWith("-ERR unknown command");
      assertThat(client.call("EVAL", "redis.call('flushall')", 0))
          .contains("Unknown Redis command");
      assertThat(client.call("EVAL", "assert(box.execute('VALUES (1)'))", 0))
          .contains("SQL command is disabled");
      assertThat(client.query("COMMAND", "LIST").texts()).doesNotContain("flushall");

      assertThat(client.query("SETUP", "SET", "requirepass", "hunter2")).isEqualTo(Resp.OK);
      assertThat(client.call("SLOWLOG", "GET")).contains("requirepass").doesNotContain("hunter2");
      client.call("AUTH", "ann", "");
      assertThat(client.call("SETUP", "SET", "timeout", 1)).contains("NOPERM", "'config|set'");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "user ann >half hunter2, Syntax error",
    "user ann;user ann, Duplicate user",
    "user ann;aclfile users.acl, not in both",
    "aclfile no-such-file.acl, cannot be read",
    "rename-command nosuch hunter2, no such command",
    "rename-command get hunter2;rename-command set hunter2, the new name is taken",
    "rename-command get, expected a command and its new name"
  })
  void aFaultStopsTheStart(String settings, String message) {
    assertThatThrownBy(() -> ServerUnderTest.start(settings.split(";", -1)).close())
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }

  /// Returns the setting that names the file.
  private String aclFile(String text) throws IOException {
    return "aclfile " + Files.writeString(directory.resolve("users.acl"), text);
  }
}
