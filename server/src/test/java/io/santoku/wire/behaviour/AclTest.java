package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Info;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AclTest {
  private static final Resp KEY_DENIED = Resp.error("NOPERM No permissions to access a key");

  @AutoClose private final ServerUnderTest server = ServerUnderTest.start();
  private final RespClient admin = server.connect();

  @Test
  void aChangeAppliesToTheNextRequestOfAClientThatHasLoggedIn() {
    RespClient ann = logIn("+@all ~* &*");
    assertThat(run(ann, "SET k 1")).isEqualTo(Resp.OK);

    run(admin, "ACL SETUSER ann -set");

    assertThat(run(ann, "SET k 2"))
        .isEqualTo(Resp.error("NOPERM User ann has no permissions to run the 'set' command"));
    assertThat(run(ann, "GET k").text()).isEqualTo("1");
  }

  @Test
  void oneSelectorMustAllowAllOfARequest() {
    RespClient ann = logIn("+@all %R~a (+@all %W~b) (+copy %R~c %W~d)");

    assertThat(run(ann, "GET a").isNull()).isTrue();
    assertThat(run(ann, "SET b 1")).isEqualTo(Resp.OK);
    assertThat(run(ann, "SET b 1 GET")).isEqualTo(KEY_DENIED);
    assertThat(run(ann, "COPY a b")).isEqualTo(KEY_DENIED);
    assertThat(run(ann, "COPY c d")).isEqualTo(Resp.integer(0));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "GEORADIUS mine 0 0 1 m STORE mine STORE theirs",
        "GEORADIUSBYMEMBER mine m 1 m STOREDIST mine STORE mine STOREDIST theirs",
        "SORT mine STORE mine STORE theirs",
        "XREADGROUP COUNT 1 GROUP streams mine STREAMS theirs >",
        "XREADGROUP GROUP g c GROUP streams mine STREAMS theirs >"
      })
  void theKeyThatIsCheckedIsTheOneThatWouldBeUsed(String request) {
    assertThat(run(logIn("+@all ~mine ~STREAMS"), request)).isEqualTo(KEY_DENIED);
  }

  @Test
  void execChecksEachCommandAgain() {
    RespClient ann = logIn("+@all ~a ~b");
    List.of("MULTI", "SET a 1", "SET b 1").forEach(request -> run(ann, request));

    run(admin, "ACL SETUSER ann resetkeys ~b");

    Resp replies = run(ann, "EXEC");
    assertThat(replies.get(0).text()).startsWith("NOPERM").endsWith("touch the specified keys");
    assertThat(replies.get(1)).isEqualTo(Resp.OK);
    assertThat(run(admin, "EXISTS a").asLong()).isZero();
  }

  @Test
  void aBlockedClientThatLosesItsKeyTakesNothing() {
    RespClient ann = logIn("+@all ~jobs");
    ann.send("BLPOP", "jobs", 0);
    eventually(() -> assertThat(Info.of(admin).number("blocked_clients")).isOne());

    run(admin, "ACL SETUSER ann resetkeys");
    run(admin, "RPUSH jobs j");

    assertThat(ann.read()).isEqualTo(KEY_DENIED);
    assertThat(run(admin, "LLEN jobs").asLong()).isOne();
  }

  @Test
  void onlyASubscriberThatLosesItsChannelIsDropped() {
    RespClient sport = logIn("+@all &sport &news*");
    RespClient news = logIn("on");
    run(sport, "SUBSCRIBE sport");
    run(news, "PSUBSCRIBE news*");

    run(admin, "ACL SETUSER ann resetchannels &news*");
    run(admin, "PUBLISH sport goal");
    run(admin, "PUBLISH news1 rain");

    assertThat(sport.readUntilClosed()).isEmpty();
    assertThat(news.read().texts()).endsWith("rain");
  }

  @Test
  void clientsAreListedKilledAndRemovedByUser() {
    RespClient first = logIn("+@all");
    assertThat(run(admin, "CLIENT LIST").text()).contains(" user=ann ", " user=default ");
    assertThat(run(admin, "CLIENT KILL USER ann").asLong()).isOne();
    assertThat(first.readUntilClosed()).isEmpty();

    RespClient second = logIn("on");
    RespClient third = logIn("on");
    third.sendRaw("ACL DELUSER ann\r\nPING\r\n");

    assertThat(third.readUntilClosed()).isEqualTo(":1\r\n");
    assertThat(second.readUntilClosed()).isEmpty();
  }

  @Test
  void aBadRuleChangesNothing() {
    run(admin, "ACL SETUSER ann +get");
    Resp before = run(admin, "ACL LIST");

    assertThat(run(admin, "ACL SETUSER ann +set +nosuch").isError()).isTrue();
    assertThat(run(admin, "ACL SETUSER bob on +nosuch").isError()).isTrue();
    assertThat(run(admin, "ACL LIST")).isEqualTo(before);
  }

  @Test
  void denialsAreCountedAndRepeatsShareAnEntry() {
    RespClient ann = logIn("+get +publish +eval");
    List.of("GET k", "PUBLISH c m", "EVAL x 1 k", "PING", "GET k")
        .forEach(request -> run(ann, request));

    List<Resp> entries = run(admin, "ACL LOG").elements();
    assertThat(entries).extracting(entry -> entry.get(7).text()).containsExactly("k", "ping", "c");
    assertThat(entries).extracting(entry -> entry.get(1).asLong()).containsExactly(3L, 1L, 1L);
    assertThat(Info.of(admin).fields())
        .containsEntry("acl_access_denied_key", "3")
        .containsEntry("acl_access_denied_cmd", "1")
        .containsEntry("acl_access_denied_channel", "1");
  }

  @Test
  void noPasswordIsEverShown() {
    RespClient monitor = server.connect();
    run(monitor, "MONITOR");
    run(admin, "CONFIG SET slowlog-log-slower-than 0");
    var shown = new StringBuilder();
    for (String request :
        List.of(
            "ACL SETUSER ann on >hunter2 +@all",
            "ACL SETUSER ann <hunter22",
            "ACL SETUSER ann #hunter2",
            "ACL SETUSER ann (+get >hunter2)",
            "ACL SETUSER ann (>hunter2",
            "ACL DRYRUN ann AUTH hunter2",
            "AUTH ann hunter22",
            "HELLO 2 AUTH ann hunter2",
            "ACL GETUSER ann",
            "ACL LIST",
            "ACL LOG",
            "SLOWLOG GET -1",
            "ECHO end")) {
      shown.append(run(admin, request).wire());
    }
    while (!shown.toString().contains("\"ECHO\"")) {
      shown.append(monitor.read().wire());
    }

    assertThat(shown).contains("(redacted)").doesNotContain("hunter2");
  }

  @Test
  void generatedPasswordsAreHexOfTheLengthAsked() {
    assertThat(run(admin, "ACL GENPASS").text())
        .matches("[0-9a-f]{64}")
        .isNotEqualTo(run(admin, "ACL GENPASS").text());
    assertThat(run(admin, "ACL GENPASS 9").text()).matches("[0-9a-f]{3}");
  }

  @ParameterizedTest
  @CsvSource({
    "dir, protected",
    "dbfilename, protected",
    "aclfile, immutable",
    "logfile, immutable",
    "pidfile, immutable",
    "unixsocket, immutable",
    "appendfilename, immutable",
    "appenddirname, immutable",
    "cluster-config-file, immutable",
    "app, immutable",
    "include, Unknown option",
    "loadmodule, Unknown option",
    "rename-command, Unknown option",
    "user, Unknown option"
  })
  void noClientChoosesWhereAFileGoes(String setting, String refusal) {
    assertThat(admin.call("CONFIG", "SET", setting, "elsewhere")).startsWith("-").contains(refusal);
  }

  private RespClient logIn(String rules) {
    assertThat(run(admin, "ACL SETUSER ann on >secret " + rules)).isEqualTo(Resp.OK);
    RespClient client = server.connect();
    assertThat(run(client, "AUTH ann secret")).isEqualTo(Resp.OK);
    return client;
  }

  private static Resp run(RespClient client, String request) {
    return client.query((Object[]) request.split(" ", -1));
  }
}
