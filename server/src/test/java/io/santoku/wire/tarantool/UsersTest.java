package io.santoku.wire.tarantool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.network.user.PasswordDigest;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UsersTest {
  private static final int KV = 512;
  private static final int VSPACE = 281;
  private static final int INDEX = 288;
  private static final int USER = 304;
  private static final int VUSER = 305;
  private static final int PRIV = 312;
  private static final int ALICE = 32;
  private static final String APP =
      """
      if not box.space.kv then
        box.schema.space.create('kv'):create_index('primary')
        box.schema.user.passwd('admin', 'root')
        box.schema.user.create('alice', {password = 'wonder'})
      end
      function count() return box.space.kv:count() end
      """;

  @TempDir Path directory;
  private AppServer server;
  private IprotoSocket admin;
  private IprotoSocket alice;
  private RespClient redis;

  @BeforeEach
  void start() throws IOException {
    start("requirepass secret");
    alice = server.connect("alice", "wonder");
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void guestHasNoRightsAndTightLimits() throws IOException {
    IprotoSocket guest = server.connect();
    assertThat(guest.select(KV).shown())
        .isEqualTo("42: Read access to space 'kv' is denied for user 'guest'");
    assertThat(guest.eval("return 1").error())
        .isEqualTo("Execute access to universe '' is denied for user 'guest'");
    assertThat(guest.call("count").error())
        .isEqualTo("Execute access to function 'count' is denied for user 'guest'");
    assertThat(guest.select(VSPACE, KV).data()).isEmpty();
    assertThat(guest.select(VUSER, ALICE).data()).isEmpty();
    guest.sendRaw(HexFormat.of().parseHex("ce00010000"));
    assertThat(guest.read().error()).contains("too big packet size");
    assertThat(guest.hasEnded()).isTrue();
  }

  @Test
  void refusesAWrongPassword() {
    IprotoSocket client = server.connect();
    assertThat(client.logIn("alice", "wrong").shown())
        .isEqualTo("47: Incorrect password supplied for user 'alice'");
    assertThat(client.logIn("nobody", "").shown()).isEqualTo("45: User 'nobody' is not found");
    assertThat(client.ask(IprotoSocket.AUTH, Map.of(0x23, "admin", 0x21, List.of())).code())
        .isEqualTo(47);
    assertThat(client.select(KV).error()).endsWith("'guest'");
    assertThat(redis.call("ACL", "LOG")).contains("nobody");
  }

  @Test
  void grantsAndRolesApplyToTheNextRequest() {
    administer("box.schema.role.create('reader') box.schema.user.grant('alice', 'reader')");
    administer("box.schema.role.grant('reader', 'read', 'space', 'kv')");
    assertThat(alice.select(KV).data()).isEmpty();
    assertThat(alice.select(VSPACE, KV).data()).hasSize(1);
    assertThat(alice.insert(KV, 1).code()).isEqualTo(42);
    assertThat(admin.eval("return box.schema.role.info('reader')").shown())
        .isEqualTo("[[[read, space, kv]]]");
    assertThat(admin.eval("box.schema.role.grant('reader', 'reader')").code()).isEqualTo(87);
    assertThat(admin.eval("box.schema.user.grant('alice', 'reader')").code()).isEqualTo(90);
    administer("box.schema.role.drop('reader')");
    assertThat(alice.select(KV).code()).isEqualTo(42);
  }

  @Test
  void aSetuidFunctionRunsAsItsOwner() {
    administer("box.schema.func.create('count', {setuid = true})");
    administer("box.schema.user.grant('alice', 'execute', 'function', 'count')");
    assertThat(alice.call("count").shown()).isEqualTo("[0]");
    assertThat(alice.select(KV).code()).isEqualTo(42);
  }

  @Test
  void anOwnerMayDoAllToWhatItMade() {
    administer("box.schema.user.grant('alice', 'read,write,execute,create', 'universe')");
    alice.eval("box.schema.space.create('own'):create_index('primary')").data();
    alice.eval("box.schema.user.grant('guest', 'read', 'space', 'own')").data();
    assertThat(server.connect().select(KV + 1).data()).isEmpty();
    assertThat(alice.eval("box.space.kv:drop()").code()).isEqualTo(42);
    alice.eval("box.space.own:drop()").data();
  }

  @Test
  void writingSystemSpacesRaisesNobodysRights() {
    administer("box.schema.user.grant('alice', 'read,write,execute,create,alter', 'universe')");
    assertThat(alice.insert(PRIV, 1, ALICE, "role", 31, 4).code()).isEqualTo(42);
    assertThat(alice.insert(PRIV, ALICE, ALICE, "space", KV, 64).code()).isEqualTo(42);
    assertThat(alice.insert(USER, 40, 1, "bob", "user", Map.of()).code()).isEqualTo(42);
    assertThat(alice.insert(USER, 40, ALICE, "admin", "user", Map.of()).code()).isEqualTo(46);
    assertThat(admin.eval("return 1").error()).isNull();
    for (String attempt :
        List.of(
            "box.space._priv:update({32, 'universe', 0}, {{'=', 5, 255}})",
            "box.schema.user.passwd('admin', 'mine')",
            "box.space._space:update(512, {{'=', 2, 32}})",
            "box.schema.func.create('f', {setuid = true}) box.space._func:update(box.func.f.id, {{'=', 2, 1}})",
            "box.session.su('admin')")) {
      assertThat(alice.eval(attempt).code()).as(attempt).isEqualTo(42);
    }
  }

  @Test
  void aGrantCannotNameItsObjectByAnotherNumber() {
    administer("box.schema.user.grant('alice', 'read,write,create', 'universe')");
    alice.insert(USER, 33, ALICE, "own", "role", Map.of()).data();
    // It would outlive the role, and apply to the next one with that id.
    assertThat(alice.insert(PRIV, ALICE, ALICE, "role", 33 - (1L << 32), 4).error())
        .contains("expected unsigned");
  }

  @Test
  void anIndexIsNoWayToDeleteOrReadTuples() {
    administer("box.schema.user.grant('alice', 'create', 'universe')");
    administer("box.schema.user.grant('alice', 'write', 'space', '_index')");
    var parts = List.of(List.of(0, "unsigned"));
    assertThat(alice.insert(INDEX, KV, 1, "i", "tree", Map.of("expires", true), parts).error())
        .startsWith("Write access to space 'kv'");
    assertThat(alice.insert(INDEX, KV, 1, "i", "tree", Map.of("func", 1), parts).error())
        .startsWith("Read access to space 'kv'");
    assertThat(alice.insert(INDEX, KV, 1, "i", "tree", Map.of(), parts).error()).isNull();
  }

  @Test
  void aUserMadeHereHasNoKeysAndSurvivesARestart() throws IOException {
    assertThat(redis.query("ACL", "LIST").texts())
        .anyMatch(line -> line.matches("user alice on .*#[0-9a-f]{64} .*-@all"));
    RespClient asAlice = server.connectRedis();
    assertThat(asAlice.query("AUTH", "alice", "wonder")).isEqualTo(Resp.OK);
    assertThat(asAlice.call("GET", "key")).contains("NOPERM");
    assertThat(redis.call("ACL", "DELUSER", "alice")).contains("box.schema.user");

    administer("box.schema.user.grant('alice', 'execute', 'universe')");
    alice.eval("box.schema.user.passwd('changed')").data();
    server.close();
    start("requirepass secret");
    assertThat(server.connect("alice", "changed").eval("return 1").shown()).isEqualTo("[1]");
  }

  @Test
  void aPasswordGivenARightInTheAclStillWorksHereOnceSaved() throws IOException {
    server.close();
    Files.writeString(directory.resolve("users.acl"), "user default on >secret ~* +@all\n");
    start("aclfile users.acl");
    redis.query("ACL", "SETUSER", "alice", "+get", "~*");
    assertThat(redis.query("ACL", "SAVE")).isEqualTo(Resp.OK);
    assertThat(directory.resolve("users.acl"))
        .content()
        .contains("alice")
        .doesNotContain("user admin");
    server.close();
    start("aclfile users.acl");
    assertThat(server.connect().logIn("alice", "wonder").error()).isNull();
  }

  @Test
  void aDroppedOrUndoneUserIsGone() {
    administer("box.begin() box.schema.user.create('brief') box.rollback()");
    administer("box.schema.user.drop('alice') box.schema.user.create('heir')");
    assertThat(redis.query("ACL", "USERS").texts()).containsExactly("admin", "default", "heir");
    assertThat(alice.select(KV).error()).isEqualTo("Session is closed");
  }

  @Test
  void aUserOfTheAclCanLogInAndBeGranted() {
    redis.query("ACL", "SETUSER", "bob", "on", ">builder", "+@all", "~*");
    redis.query("ACL", "SETUSER", "carol", "on", ">singer");
    IprotoSocket bob = server.connect("bob", "builder");
    assertThat(bob.select(KV).error()).endsWith("denied for user 'bob'");
    administer(
        "for _, name in ipairs{'bob', 'carol'} do box.schema.user.grant(name, 'read', 'space', 'kv') end");
    assertThat(bob.select(KV).data()).isEmpty();
    assertThat(server.connect("carol", "singer").select(KV).data()).isEmpty();

    redis.query("ACL", "SETUSER", "carol", "off");
    assertThat(server.connect().logIn("carol", "singer").code()).isEqualTo(47);
    String hash = PasswordDigest.of("hidden".getBytes(UTF_8)).sha256Hex();
    redis.query("ACL", "SETUSER", "dan", "on", "#" + hash);
    assertThat(server.connect().logIn("dan", "hidden").error()).contains("only its SHA-256");
  }

  @Test
  void thisDoorIsNoWayToTheKeys() {
    assertThat(admin.eval("box.schema.user.create('default', {password = 'mine'})").code())
        .isEqualTo(46);
    assertThat(admin.eval("box.schema.user.passwd('default', 'mine')").error())
        .contains("ACL SETUSER");
    redis.query("ACL", "SETUSER", "alice", "+@all", "~*");
    assertThat(admin.eval("box.schema.user.passwd('alice', 'mine')").error())
        .contains("ACL SETUSER");
    assertThat(server.connectRedis().call("AUTH", "mine")).contains("WRONGPASS");
  }

  @Test
  void theLogWarnsOnceOfAGuestThatRunsLuaWhileAPasswordIsRequired() {
    var warnings = new CopyOnWriteArrayList<String>();
    Logger logger = Logger.getLogger("io.santoku.server.ApplicationHost");
    logger.setFilter(record -> warnings.add(record.getMessage()));
    try {
      IprotoSocket guest = server.connect();
      assertThat(guest.eval("").code()).isEqualTo(42);
      administer("box.schema.user.grant('guest', 'execute', 'universe')");
      assertThat(warnings).isEmpty();
      guest.eval("").data();
      guest.eval("").data();
      assertThat(warnings).singleElement().asString().contains("run Lua as guest");
    } finally {
      logger.setFilter(null);
    }
  }

  private void start(String setting) throws IOException {
    server = new AppServer(directory, APP, "dir " + directory, setting);
    admin = server.connect("admin", "root");
    redis = server.connectRedis();
    redis.query("AUTH", "secret");
  }

  private void administer(String source) {
    assertThat(admin.eval(source).error()).isNull();
  }
}
