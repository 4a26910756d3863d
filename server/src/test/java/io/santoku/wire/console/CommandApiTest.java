package io.santoku.wire.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CommandApiTest {
  @AutoClose final ConsoleUnderTest console = ConsoleUnderTest.start();
  final ApiClient api = console.api();

  @Test
  void quotesAndLaysOutAsRedisCliDoes() {
    assertThat(run(api, "SET 'a b' \"\\xff\\n\\\"<é\"", "GET \"a b\"", "GET none", "INCR 'a b'"))
        .containsExactly(
            "OK",
            "\"\\xff\\n\\\"<\\xc3\\xa9\"",
            "(nil)",
            "(error) ERR value is not an integer or out of range");
    assertThat(run(api, "HSET h f v", "HGETALL h", "EVAL 'return {1,2,3,4,5,6,7,8,{},{1,{2}}}' 0"))
        .containsExactly(
            "(integer) 1",
            "1# \"f\" => \"v\"",
            """
             1) (integer) 1
             2) (integer) 2
             3) (integer) 3
             4) (integer) 4
             5) (integer) 5
             6) (integer) 6
             7) (integer) 7
             8) (integer) 8
             9) (empty array)
            10) 1) (integer) 1
                2) 1) (integer) 2\
            """);
    assertThat(run(api, "INFO server").getFirst()).startsWith("# Server\n");
  }

  @Test
  void followsSelectEvenInATransaction() {
    assertThat(post(api, "SELECT 3", "SELECT 999").ok().get("database").asInt()).isEqualTo(3);
    assertThat(post(api, "MULTI", "SELECT 3", "DISCARD").ok().get("database").asInt()).isZero();
    JsonNode outcome =
        post(api, "WATCH n", "MULTI", "SELECT 2", "INCR n", "BLPOP l 0", "EXEC").ok();
    assertThat(outcome.get("database").asInt()).isEqualTo(2);
    assertThat(outcome.at("/replies/5/text").asString())
        .isEqualTo("1) OK\n2) (integer) 1\n3) (nil)");
    assertThat(api.post("/api/commands", "lines", List.of("GET n"), "database", 2).body())
        .contains("\\\"1\\\"");
  }

  @Test
  void runsNothingOfARequestWithALineThatCannotWork() {
    Map.of(
            "connection that lasts", "SUBSCRIBE c;monitor;SYNC;PSYNC ? -1;Client \"Reply\" OFF",
            "logged in to the console", "AUTH default x;\"\\x48ELLO\" 2;RESET",
            "their EXEC", "WATCH k;MULTI",
            "needs a timeout", "BLPOP l 0;BLMPOP 31 1 l LEFT;WAIT 1 0;XREAD BLOCK 0 STREAMS s $",
            "quote", "GET \"open",
            "no command", " ",
            "not text", "FLUSHDB\0 x")
        .forEach((reason, lines) -> {
          for (String line : lines.split(";", -1)) {
            assertThat(post(api, "SET ran 1", line).error())
                .as(line)
                .startsWith("400")
                .contains(reason);
          }
        });
    assertThat(run(api, "EXISTS ran", "BLPOP l 0.01", "XREAD STREAMS block 0"))
        .containsExactly("(integer) 0", "(nil)", "(nil)");
    assertThat(run(api, "client|reply off").getFirst()).contains("unknown command");
  }

  @Test
  void holdsBackEverythingIfAskedAboutWhatIsDestructive() {
    List<String> lines =
        List.of(
            "SET held 1", "SQL 'SELECT 1'", "flushAll", "CLIENT KILL ID 1", "SQL 'drop table t'");
    JsonNode outcome = api.post("/api/commands", "lines", lines, "askFirst", true).ok();
    assertThat(outcome.get("unconfirmed")).map(JsonNode::asString).isEqualTo(lines.subList(2, 5));
    assertThat(run(api, "EXISTS held")).containsExactly("(integer) 0");
  }

  @Test
  void boundsItsInputAndOutput() {
    JsonNode replies =
        post(api, "SETRANGE big 9000000 x", "GETRANGE big 0 300000", "PING", "GET big", "PING")
            .ok()
            .get("replies");
    assertThat(replies.at("/1/text").asString().length()).isLessThanOrEqualTo(256 << 10);
    assertThat(replies.at("/1/isCut").asBoolean()).isTrue();
    assertThat(replies.at("/2/text").asString()).isEqualTo("PONG");
    assertThat(replies.at("/3/text").asString()).contains("more than the console takes");
    assertThat(replies).hasSize(4);
    assertThat(api.post("/api/commands", "lines", Collections.nCopies(1001, "PING")).status())
        .isEqualTo(400);
  }

  @Test
  void obeysTheUsersRightsAndStopsWhereMultiIsRefused() {
    console.redis().call("ACL", "SETUSER", "ann", "on", ">pw", "~ann:*", "+get", "+set");
    ApiClient ann = api.as("ann", "pw");

    assertThat(run(ann, "GET other", "FLUSHALL", "MULTI", "SET ann:1 x", "EXEC"))
        .hasSize(3)
        .allMatch(reply -> reply.startsWith("(error) NOPERM"));
    assertThat(run(ann, "GET ann:1")).containsExactly("(nil)");
    assertThat(ann.get("/api/commands/hints").status()).isEqualTo(403);
  }

  @Test
  void givesTheSyntaxOfCommandsAndSubcommands() {
    Map<String, String> syntax =
        api.get("/api/commands/hints")
            .ok()
            .get("commands")
            .valueStream()
            .collect(
                Collectors.toMap(
                    hint -> hint.get("name").asString(), hint -> hint.get("syntax").asString()));
    assertThat(syntax)
        .containsEntry("OBJECT FREQ", "key")
        .containsEntry("XINFO STREAM", "key [FULL [COUNT count]]")
        .containsEntry("DEL", "key ...")
        .containsEntry("MSET", "key value [key value ...]")
        .containsEntry("LINSERT", "key (BEFORE | AFTER) pivot element");
    assertThat(syntax.get("SET")).contains("[GET] [EX seconds | PX milliseconds |");
  }

  static List<String> run(ApiClient api, String... lines) {
    return post(api, lines).ok().findValuesAsString("text");
  }

  private static ApiClient.Reply post(ApiClient api, String... lines) {
    return api.post("/api/commands", "lines", List.of(lines));
  }
}
