package io.santoku.wire.cluster;

import static io.santoku.wire.Eventually.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.ToolRun;
import io.santoku.wire.tarantool.IprotoSocket;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/// `-Dsantoku.sql.seed`, `-Dsantoku.sql.rounds` and `-Dsantoku.sql.nodes` make it search further.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ShardedSqlTest {
  private static final int NODES = Integer.getInteger("santoku.sql.nodes", 2);
  private static final int SHARDS = 4;

  private LocalCluster cluster;
  private RespClient client;

  /// The least ids of shards 0 and 1.
  private int here;

  private int there;

  @BeforeAll
  void start(@TempDir Path directory) throws IOException {
    Path application =
        Files.writeString(
            directory.resolve("app.lua"),
            """
            box.schema.user.grant('guest', 'super', nil, nil, {if_not_exists = true})
            assert(box.execute('CREATE TABLE IF NOT EXISTS seeds (id INT PRIMARY KEY)'))
            box.once('seeds', function()
              for id = 1, 4 do assert(box.execute('INSERT INTO seeds VALUES (?)', {id})) end
            end)
            """);
    cluster = LocalCluster.start(directory, NODES, SHARDS, "app " + application);
    for (int node : cluster.nodes()) {
      eventually(() -> assertThat(cluster.query(node, "SQL", "SELECT 1").isError()).isFalse());
    }
    client = cluster.connect(0);
    here = idIn(0);
    there = idIn(1);
    run("CREATE TABLE a (id INT PRIMARY KEY, n INT)");
    run("CREATE TABLE b (id INT, line INT, PRIMARY KEY (id, line)) WITH SHARD KEY (id)");
  }

  @BeforeEach
  void fill() {
    run("REPLACE INTO a VALUES (?, 1)", here);
    run("REPLACE INTO a VALUES (?, 2)", there);
  }

  @AfterAll
  void stop() {
    cluster.close();
  }

  @Test
  void answersAsASingleServerDoes() {
    long seed = Long.getLong("santoku.sql.seed", 1);
    var statements = new ShardedQueries(seed);
    var doors = new ArrayList<RespClient>();
    cluster.nodes().forEach(node -> doors.add(cluster.connect(node).resp3()));
    try (var server = ServerUnderTest.start();
        var router = RespClient.connect(cluster.routerPort(NODES - 1))) {
      doors.add(router.resp3());
      RespClient single = server.connect().resp3();
      var script = new ArrayList<>(ShardedQueries.SCHEMA);
      for (int round = 0; round < Integer.getInteger("santoku.sql.rounds", 5); round++) {
        Stream.generate(statements::query).limit(round == 0 ? 20 : 100).forEach(script::add);
        Stream.generate(statements::change).limit(40).forEach(script::add);
      }
      int errors = 0;
      for (int i = 0; i < script.size(); i++) {
        Resp expected = single.query("SQL", script.get(i));
        assertThat(doors.get(i % doors.size()).query("SQL", script.get(i)))
            .as("seed %d, statement %d: %s", seed, i, script.get(i))
            .isEqualTo(expected);
        errors += expected.isError() ? 1 : 0;
      }
      assertThat(errors).isLessThan(script.size() / 3);
    }
  }

  @Test
  void refusesByNameWhatNeedsSeveralShards() {
    Map.of(
            "UPDATE a SET n = 0", "an UPDATE or DELETE without its shard key; give A's (ID)",
            "DELETE FROM a WHERE id IN (HERE, THERE)", "DELETE whose rows are on different shards",
            "DELETE FROM a WHERE id = (SELECT HERE)", "without its shard key",
            "INSERT INTO b VALUES (HERE, 1), (THERE, 1)", "an INSERT whose rows are on different",
            "INSERT INTO b VALUES (RANDOM(), 1)", "an INSERT whose shard key is not known",
            "INSERT INTO b SELECT * FROM a", "an INSERT from a SELECT without its shard key",
            "INSERT INTO b SELECT THERE, 1 FROM a WHERE id = HERE", "belongs to shard 1",
            "SELECT * FROM a JOIN b USING (id)", "a join, subquery or compound query without",
            "SELECT * FROM a LEFT JOIN b ON a.id = HERE AND b.id = HERE", "give A's (ID)",
            "SELECT * FROM a, \"_vspace\"", "both a table and system space _vspace")
        .forEach((statement, reason) -> assertThat(refusal(withIds(statement))).contains(reason));
    assertThat(rows("SELECT SUM(n) FROM a")).isEqualTo("3");
    assertThat(rows("SELECT COUNT(*) FROM b WHERE line = 1")).isEqualTo("0");
  }

  @Test
  void aConditionInASubqueryPinsNoTableAroundIt() {
    assertThat(
            refusal(
                withIds(
                    "SELECT * FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE b.id = HERE AND a.id = HERE)")))
        .contains("give A's (ID)");
  }

  @Test
  void refusesATriggerThatCouldTouchOtherShards() {
    run("CREATE TABLE watched (id INT PRIMARY KEY)");
    run("CREATE TRIGGER everywhere AFTER INSERT ON watched FOR EACH ROW BEGIN DELETE FROM a; END");
    assertThat(refusal("INSERT INTO watched VALUES (1)")).contains("trigger EVERYWHERE");
    assertThat(rows("SELECT COUNT(*) FROM watched")).isEqualTo("0");
    assertThat(rows("SELECT COUNT(*) FROM a")).isEqualTo("2");
  }

  @Test
  void aDefinitionIsJudgedByEveryShardsRows() {
    run("CREATE TABLE c (k INT, id INT, n INT, PRIMARY KEY (k, id)) WITH SHARD KEY (k)");
    run("INSERT INTO c VALUES (?, 1, 5), (?, 2, 5)", there, there);
    assertThat(refusal("CREATE UNIQUE INDEX once ON c (k, n)")).contains("Duplicate key");
    assertThat(refusal("ALTER TABLE c ADD COLUMN m INT DEFAULT 1")).contains("in a cluster");
    refusal("ALTER TABLE c ADD COLUMN m INT NOT NULL");
    run("ALTER TABLE c ADD COLUMN m INT");
    run("ALTER TABLE c RENAME TO d");
    assertThat(rows("SELECT COUNT(*), COUNT(m) FROM d")).isEqualTo("2,0");
    run("TRUNCATE TABLE d");
    assertThat(rows("SELECT COUNT(*) FROM d")).isEqualTo("0");
    run("DROP TABLE d");
    assertThat(refusal("SELECT * FROM d")).contains("does not exist");
    assertThat(refusal("CREATE TABLE d (id INT PRIMARY KEY) WITH SHARD KEY (x)")).contains("'X'");
    assertThat(refusal("CREATE TABLE d (id INT PRIMARY KEY) WITH HARD KEY (id)")).contains("HARD");
  }

  @Test
  void explainsTheRoute() {
    assertThat(plan("SELECT * FROM a WHERE id = " + there))
        .contains("RUN ON SHARD 1", "SEARCH TABLE A USING PRIMARY KEY");
    assertThat(plan("SELECT COUNT(*) FROM a")).contains("SCATTER TO 4 OF 4 SHARDS");
    assertThat(plan(withIds("SELECT * FROM a WHERE id IN (HERE, THERE)"))).contains("TO 2 OF 4");
    assertThat(plan("DELETE FROM a")).contains("REFUSE an UPDATE or DELETE");
    assertThat(plan("SELECT 1")).contains("RUN ON NO SHARD");
  }

  @Test
  void generatedKeysAreSpreadOverTheShards() {
    run("CREATE TABLE events (id INT PRIMARY KEY AUTOINCREMENT, n INT)");
    for (int i = 0; i < 20; i++) {
      run("INSERT INTO events (n) VALUES (?), (?)", i, i);
    }
    List<String> ids = List.of(rows("SELECT DISTINCT id FROM events").split(" ", -1));
    assertThat(ids).hasSize(40);
    assertThat(ids.stream().map(cluster::shardOf).distinct()).hasSizeGreaterThan(1);
  }

  @Test
  void limitsAndAggregatesAreWorkedOutOnTheShards() {
    run("CREATE TABLE wide (k INT, id INT, body STRING, PRIMARY KEY (k, id)) WITH SHARD KEY (k)");
    for (int shard = 0; shard < SHARDS; shard++) {
      run("INSERT INTO wide VALUES (?, 0, PRINTF('%2000d', 1))", idIn(shard));
      for (int rows = 1; rows < 256; rows *= 2) {
        run("INSERT INTO wide SELECT k, id + ?, body FROM wide WHERE k = ?", rows, idIn(shard));
      }
    }
    cluster
        .nodes()
        .forEach(node -> cluster.query(node, "CONFIG", "SET", "sql-memory-limit", "2mb"));
    try {
      assertThat(refusal("SELECT body FROM wide ORDER BY -id")).contains("sql-memory-limit");
      assertThat(rows("SELECT COUNT(body), COUNT(DISTINCT body) FROM wide")).isEqualTo("1024,1");
      assertThat(run("SELECT body FROM wide ORDER BY k, id LIMIT 3").elements()).hasSize(4);
    } finally {
      cluster
          .nodes()
          .forEach(node -> cluster.query(node, "CONFIG", "SET", "sql-memory-limit", "0"));
    }
  }

  @Test
  void aTransactionRunsOnTheShardOfItsStatements() {
    try (var router = RespClient.connect(cluster.routerPort(0))) {
      String raise = "UPDATE a SET n = n + 10 WHERE id = ";
      assertThat(transaction(router, raise + here, raise + here).isError()).isFalse();
      assertThat(transaction(router, raise + here, raise + there).get(2).text())
          .contains("its rows are on shard 1");
      assertThat(transaction(router, raise + here, "SELECT * FROM a").get(2).text())
          .contains("a transaction that is not on one shard");
      assertThat(transaction(router, "SELECT * FROM a").get(1).text()).contains("not on one shard");
      assertThat(transaction(router, "DROP TABLE a").get(1).text()).contains("inside MULTI");
    }
    assertThat(rows("SELECT n FROM a ORDER BY n")).isEqualTo("2 21");
  }

  @Test
  void sessionSettingsGoWithAStatement() {
    run("CREATE TABLE chain (k INT, n INT, PRIMARY KEY (k, n)) WITH SHARD KEY (k)");
    run(
        """
        CREATE TRIGGER grow AFTER INSERT ON chain FOR EACH ROW \
        BEGIN INSERT INTO chain VALUES (NEW.k, NEW.n + 1); END\
        """);
    try (var router = RespClient.connect(cluster.routerPort(0))) {
      router.query("SQL", "SET SESSION \"sql_recursive_triggers\" = FALSE");
      router.query("SQL", "INSERT INTO chain VALUES (1, 0)");
      transaction(router, "INSERT INTO chain VALUES (2, 0)");
    }
    assertThat(rows("SELECT * FROM chain")).isEqualTo("1,0 1,1 2,0 2,1");
  }

  @Test
  void theShellFollowsATransactionToItsShard() {
    String transaction =
        "START TRANSACTION; UPDATE a SET n = n + 10 WHERE id = " + there + "; COMMIT;";
    for (int node : cluster.nodes()) {
      ToolRun shell = ToolRun.of("sql", "--port", cluster.port(node), "-e", transaction);
      assertThat(shell.status()).as(shell.errors()).isZero();
    }
    assertThat(rows("SELECT MAX(n) FROM a")).isEqualTo("" + (2 + 10 * NODES));
  }

  @Test
  void anApplicationWritesItsFirstRowsOnce() {
    assertThat(rows("SELECT * FROM seeds")).isEqualTo("1 2 3 4");
  }

  @Test
  void aScriptSeesItsOwnShard() {
    String key = cluster.keyIn(1);
    String script = "return redis.call('SQL', ARGV[1])[2]";
    assertThat(cluster.queryOwner(key, "EVAL", script, 1, key, "SELECT SUM(n) FROM a").get(0))
        .isEqualTo(Resp.integer(2));
    assertThat(
            cluster
                .queryOwner(key, "EVAL", script, 1, key, "DELETE FROM a WHERE id = " + here)
                .text())
        .contains("its rows are on shard 0");
  }

  @Test
  void theShardsGoByTheClientsUser() {
    try (var router = RespClient.connect(cluster.routerPort(0))) {
      assertThat(router.query("ACL", "SETUSER", "reader", "on", ">p", "~*", "+@read", "+@sql"))
          .isEqualTo(Resp.OK);
      assertThat(router.query("ACL", "SETUSER", "narrow", "on", ">p", "~x:*", "+@all"))
          .isEqualTo(Resp.OK);
      for (int node : cluster.nodes()) {
        eventually(() -> assertThat(cluster.query(node, "AUTH", "narrow", "p")).isEqualTo(Resp.OK));
      }
      router.query("AUTH", "reader", "p");
      assertThat(router.query("SQL", "SELECT * FROM a").elements()).hasSize(3);
      assertThat(router.query("SQL", "DELETE FROM a WHERE id = ?", here).text())
          .startsWith("NOPERM");
      assertThat(router.query("SQL", "DROP TABLE a").text()).startsWith("NOPERM");
      router.query("AUTH", "narrow", "p");
      for (String rest : List.of("", " LIMIT 0", " WHERE id = 1")) {
        assertThat(router.query("SQL", "SELECT * FROM a" + rest).text()).startsWith("NOPERM");
      }
    }
  }

  @Test
  void tarantoolsClientsAndTheApplicationAreRoutedToo() {
    for (int node : cluster.nodes()) {
      try (var socket = new IprotoSocket(cluster.server(node).tarantoolPort())) {
        assertThat(socket.execute("UPDATE a SET n = 5 WHERE id = :id", Map.of(":id", there)).body())
            .hasToString("{66={0=1}}");
        assertThat(socket.execute("SELECT n FROM a ORDER BY n").data()).hasToString("[[1], [5]]");
        assertThat(
                socket
                    .eval(
                        """
                        local update = box.prepare('UPDATE a SET n = 7 WHERE id = ?')
                        local changed = update:execute({...}).row_count
                        local rows = box.execute('SELECT SUM(n) FROM a').rows
                        local _, refusal = box.execute('DELETE FROM a')
                        return changed, rows[1][1], refusal.message:match('without its shard key')
                        """,
                        there)
                    .data())
            .hasToString("[1, 8, without its shard key]");
      }
    }
  }

  private static Resp transaction(RespClient to, String... statements) {
    to.query("MULTI");
    to.query("SQL", "START TRANSACTION");
    Arrays.stream(statements).forEach(statement -> to.query("SQL", statement));
    to.query("SQL", "COMMIT");
    return to.query("EXEC");
  }

  private int idIn(int shard) {
    return IntStream.iterate(0, id -> id + 1)
        .filter(id -> cluster.shardOf(Integer.toString(id)) == shard)
        .findFirst()
        .orElseThrow();
  }

  private String withIds(String statement) {
    return statement.replace("THERE", "" + there).replaceAll("\\bHERE", "" + here);
  }

  private Resp run(String statement, Object... parameters) {
    Resp reply = client.query("SQL", statement, List.of(parameters));
    assertThat(reply.isError()).as("%s gave %s", statement, reply).isFalse();
    return reply;
  }

  /// Values are joined by commas, and rows by spaces.
  private String rows(String query) {
    return run(query).elements().stream()
        .skip(1)
        .map(row -> String.join(",", row.texts()))
        .collect(joining(" "));
  }

  private String plan(String statement) {
    return rows("EXPLAIN QUERY PLAN " + statement);
  }

  private String refusal(String statement) {
    Resp reply = client.query("SQL", statement);
    assertThat(reply.isError()).as("%s gave %s", statement, reply).isTrue();
    return reply.text();
  }
}
