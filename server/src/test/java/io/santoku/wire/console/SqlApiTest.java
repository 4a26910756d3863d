package io.santoku.wire.console;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SqlApiTest {
  private static final String ENDLESS =
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT ";

  @AutoClose final ConsoleUnderTest console = SampleSpaces.start();
  final ApiClient api = console.api();

  @Test
  void describesSpacesOfEveryKind() {
    assertThat(api.get("/api/spaces").ok().findValuesAsString("name"))
        .contains(SampleSpaces.ODD_NAME, "EMAILS", "SESSIONS", "bare", "people", "unindexed")
        .doesNotContain("_space");
    JsonNode people = ask("definition", "people");
    assertThat(people.at("/fields/2"))
        .hasToString("{\"name\":\"profile\",\"type\":\"map\",\"isNullable\":true}");
    assertThat(people.at("/indexes/1/type").asString()).isEqualTo("HASH");
    assertThat(people.at("/indexes/2"))
        .hasToString(
            "{\"name\":\"city\",\"type\":\"TREE\",\"isUnique\":false,\"parts\":[\"profile.city\"]}");
    assertThat(ask("definition", "SESSIONS").at("/summary/keyPrefix").asString())
        .isEqualTo("session:");
    assertThat(api.post("/api/spaces/sample", "name", "none").status()).isEqualTo(404);
  }

  @Test
  void samplesSpacesOfEveryKind() {
    JsonNode people = ask("sample", "people");
    assertThat(people.get("rowCount").asLong()).isEqualTo(120);
    assertThat(people.at("/rows/values")).hasSize(50);
    assertThat(people.at("/rows/values/0/2/unpacked").asString()).isEqualTo("{'city': 'Lima'}");
    assertThat(show(ask("sample", "bare"))).isEqualTo("1 one [1, {'deep': TRUE}]; 2 NULL NULL");
    assertThat(show(ask("sample", "SESSIONS"))).isEqualTo("1 Ann");
    assertThat(show(ask("sample", SampleSpaces.ODD_NAME))).startsWith("<img");
    assertThat(ask("sample", "unindexed").get("rowCount").asLong()).isZero();
    assertThat(ask("sample", "EMAILS").get("rowCount").isNull()).isTrue();
  }

  @Test
  void keepsValuesExactAndParametersApartFromTheText() {
    JsonNode result =
        run(
            "SELECT NULL, 'NULL', 18446744073709551615, 1.5, TRUE, X'FF00', ?, CAST(? AS VARBINARY)",
            "parameters",
            List.of("'; DROP TABLE sessions", Map.of("base64", "gcE=")));
    assertThat(show(result))
        .isEqualTo(
            "NULL NULL 18446744073709551615 1.5 TRUE X'FF00' '; DROP TABLE sessions X'81C1'");
    assertThat(String.join(" ", result.findValuesAsString("kind")))
        .isEqualTo("null text number number boolean binary text binary");
  }

  /// Without a limit in the server, these would not end.
  @Test
  void stopsAQueryAtTheCapWhateverItsOwnLimit() {
    for (String end :
        List.of(
            "",
            "-- LIMIT 1",
            "/* open",
            "LIMIT 99999999999",
            "LIMIT 0, 1e15 -- x",
            "UNION ALL VALUES (0)")) {
      assertThat(show(run(ENDLESS + "i FROM n " + end, "maxRows", 3)))
          .as(end)
          .isEqualTo("1; 2; 3; cut");
    }
    assertThat(show(run(ENDLESS + "i FROM n LIMIT 3", "maxRows", 3))).isEqualTo("1; 2; 3");
    assertThat(show(run(ENDLESS + "i FROM n LIMIT (1 + 1) OFFSET 5"))).isEqualTo("6; 7");
    assertThat(
            show(
                run(
                    ENDLESS + "i FROM n LIMIT ?, ?",
                    "maxRows",
                    2,
                    "parameters",
                    List.of("4", "900"))))
        .isEqualTo("5; 6; cut");
    assertThat(run(ENDLESS + "i, ".repeat(99) + "i FROM n").at("/rows/values")).hasSize(500);
    assertThat(run("VALUES (1), (2)").at("/rows/columns/0").asString()).isEqualTo("COLUMN_1");
    assertThat(run("SELECT 1 +").get("error").asString())
        .contains("Syntax")
        .doesNotContain("LIMIT");
    assertThat(run("SELECT ZEROBLOB(9000000)").get("error").asString()).contains("longer than");
  }

  @Test
  void runsUntilAnErrorAndATransactionWholeOrNotAtAll() {
    JsonNode outcome =
        post("""
        CREATE TABLE t (id INT PRIMARY KEY);
        START TRANSACTION; INSERT INTO t VALUES (1), (2); COMMIT;
        START TRANSACTION; INSERT INTO t VALUES (3); INSERT INTO t VALUES (1); COMMIT;
        INSERT INTO t VALUES (4)\
        """)
            .ok();
    assertThat(outcome.at("/results/2/changedRows").asLong()).isEqualTo(2);
    assertThat(outcome.at("/results/4/error").asString()).contains("Duplicate key", "undone");
    assertThat(outcome.get("notRun").asInt()).isOne();
    assertThat(
            post("INSERT INTO t VALUES (5); START TRANSACTION; INSERT INTO t VALUES (6)").error())
        .startsWith("400 A transaction has no COMMIT");
    assertThat(show(run("SELECT * FROM t"))).isEqualTo("1; 2");
  }

  @Test
  void holdsBackEverythingIfAskedAboutWhatIsDestructive() {
    List<String> destructive =
        List.of(
            "/* x */ drop view emails",
            "TRUNCATE TABLE a",
            "WITH w AS (SELECT 1) DELETE FROM a WHERE id = 1",
            "UPDATE a SET b = (SELECT 1 WHERE TRUE), c = 'WHERE'",
            "ALTER TABLE a DROP CONSTRAINT b");
    String harmless = "INSERT INTO sessions VALUES (9, 'DROP'); UPDATE a SET b = 1 WHERE c = 2;";
    JsonNode outcome = post(harmless + String.join(";", destructive), "askFirst", true).ok();
    assertThat(outcome.get("unconfirmed")).map(JsonNode::asString).isEqualTo(destructive);
    assertThat(console.redis().query("EXISTS", "session:9").text()).isEqualTo("0");
  }

  @Test
  void refusesBadRequests() {
    assertThat(post("-- nothing").error()).isEqualTo("400 There is no statement");
    assertThat(post("SELECT 1;".repeat(1001)).status()).isEqualTo(400);
    assertThat(post("SELECT 1", "maxRows", 0).status()).isEqualTo(400);
    assertThat(post("SELECT ?; SELECT ?", "parameters", List.of("1")).status()).isEqualTo(400);
  }

  @Test
  void obeysTheUsersRights() {
    console
        .redis()
        .call("ACL", "SETUSER", "ann", "on", ">pw", "~session:*", "+@sql", "+hset", "+@read");
    console.redis().call("ACL", "SETUSER", "bob", "on", ">pw", "~*", "+get");
    ApiClient ann = api.as("ann", "pw");

    assertThat(ann.get("/api/spaces").ok().findValuesAsString("name")).containsExactly("SESSIONS");
    assertThat(ann.post("/api/spaces/sample", "name", "people").status()).isEqualTo(404);
    assertThat(ann.post("/api/sql", "text", "SELECT * FROM \"people\"").body()).contains("NOPERM");
    String transaction = "START TRANSACTION; DELETE FROM sessions; ROLLBACK";
    assertThat(ann.post("/api/sql", "text", transaction).body()).contains("NOPERM");
    assertThat(show(run("SELECT name FROM sessions"))).isEqualTo("Ann");
    assertThat(api.as("bob", "pw").get("/api/spaces").status()).isEqualTo(403);
  }

  /// The rows of a result or a sample, or its error.
  static String show(JsonNode result) {
    if (result.hasNonNull("error")) {
      return result.get("error").asString();
    }
    return result
            .at("/rows/values")
            .valueStream()
            .map(row -> String.join(" ", row.findValuesAsString("text")))
            .collect(joining("; "))
        + (result.at("/rows/isCut").asBoolean() ? "; cut" : "");
  }

  private JsonNode ask(String what, String name) {
    return api.post("/api/spaces/" + what, "name", name).ok();
  }

  private JsonNode run(String text, Object... more) {
    return post(text, more).ok().at("/results/0");
  }

  private ApiClient.Reply post(String text, Object... more) {
    return api.post("/api/sql", Stream.concat(Stream.of("text", text), Stream.of(more)).toArray());
  }
}
