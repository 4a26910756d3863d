package io.santoku.wire.tarantool;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.RespClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlDefinitionsTest {
  private static final String USERS =
      """
      CREATE TABLE users (id INTEGER PRIMARY KEY, name STRING NOT NULL, Email STRING UNIQUE,
        age INT CHECK (age >= 0)) OVER KEYS 'user:*'\
      """;

  private static final String COUNT_SYSTEM_ROWS =
      """
      local counts = {}
      for i, name in ipairs{'_space', '_index', '_trigger', '_fk_constraint', '_ck_constraint',
          '_sequence', '_sequence_data', '_space_sequence', '_truncate', '_priv'} do
        counts[i] = box.space[name]:len()
      end
      return counts
      """;

  @TempDir Path directory;
  @AutoClose AppServer server;
  IprotoSocket client;
  RespClient redis;

  @BeforeEach
  void start() throws IOException {
    server =
        new AppServer(directory, AppServer.OPEN_TO_GUEST, "dir " + directory, "appendonly yes");
    client = server.connect();
    redis = server.connectRedis();
  }

  @Test
  void aTableIsTheRowsThatTarantoolWrites() {
    run(
        """
        CREATE TABLE t (a INT PRIMARY KEY AUTOINCREMENT UNIQUE, b TEXT COLLATE "binary" DEFAULT 'x'
          UNIQUE CHECK (b <>  ''), c INT NOT NULL ON CONFLICT IGNORE REFERENCES t ON DELETE CASCADE)\
        """);

    assertThat(lua("box.space._space:get(box.space.T.id)[7][2].default")).isEqualTo("['x']");
    assertThat(lua("box.space.T:format()[3].nullable_action")).isEqualTo("[ignore]");
    assertThat(rows("PRAGMA index_list(t)"))
        .isEqualTo("[[0, pk_unnamed_T_1, 1], [1, unique_unnamed_T_2, 1]]");
    assertThat(rows("PRAGMA index_info(t.\"unique_unnamed_T_2\")"))
        .isEqualTo("[[0, 1, B, 0, binary, string]]");
    assertThat(rows("SELECT * FROM \"_ck_constraint\""))
        .isEqualTo("[[512, ck_unnamed_T_1, false, SQL, b <> '', true]]");
    assertThat(lua("box.space._fk_constraint:select()[1]"))
        .isEqualTo("[[fk_unnamed_T_1, 512, 512, false, simple, cascade, no_action, [2], [0]]]");
    assertThat(rows("SELECT * FROM \"_space_sequence\"")).isEqualTo("[[512, 1, true, 0, ]]");
  }

  @Test
  void aRefusedTableAndADroppedOneLeaveNothing() {
    String before = client.eval(COUNT_SYSTEM_ROWS).shown();
    String table =
        "CREATE TABLE t (a INT PRIMARY KEY AUTOINCREMENT, b INT UNIQUE REFERENCES t, CHECK (%s > 0))";
    assertThat(error(table.formatted("z"))).endsWith("resolve field 'Z'");
    assertThat(client.eval(COUNT_SYSTEM_ROWS).shown()).isEqualTo(before);

    for (String drop : List.of("assert(box.execute('DROP TABLE t'))", "box.space.T:drop()")) {
      run(
          table.formatted("a"),
          "CREATE TRIGGER r AFTER INSERT ON t FOR EACH ROW BEGIN SELECT 1; END",
          "INSERT INTO t VALUES (NULL, NULL)");
      client
          .eval("box.schema.role.grant('public', 'read', 'space', 'T') box.space.T:truncate()")
          .data();
      client.eval(drop).data();
      assertThat(client.eval(COUNT_SYSTEM_ROWS).shown()).isEqualTo(before);
    }
  }

  @Test
  void whatOthersDependOnStays() {
    run(
        "CREATE TABLE p (a INT PRIMARY KEY, b INT CONSTRAINT u UNIQUE)",
        "CREATE TABLE c (a INT PRIMARY KEY CONSTRAINT f REFERENCES p (b))",
        "CREATE VIEW v AS WITH p AS (SELECT * FROM c) SELECT * FROM p");

    assertThat(error("DROP TABLE p")).endsWith("other objects depend on it");
    assertThat(error("TRUNCATE TABLE p")).endsWith("other objects depend on it");
    assertThat(error("DROP INDEX u ON p")).endsWith("can not drop a referenced index");
    assertThat(lua("box.space.P:format{{'A', 'integer'}}")).contains("would break foreign key 'F'");
    assertThat(lua("box.space.C:drop()")).endsWith("other views depend on this space");
    assertThat(error("ALTER TABLE c RENAME TO d")).endsWith("which is referenced by view");
    assertThat(error("ALTER TABLE c ADD CONSTRAINT f CHECK (a > 0)"))
        .isEqualTo("FOREIGN KEY constraint 'F' already exists in space 'C'");
    run("ALTER TABLE c DROP CONSTRAINT f", "DROP TABLE p", "DROP VIEW v", "DROP TABLE c");
  }

  @Test
  void aCheckBindsEveryWriteWhileItIsEnabled() {
    run("CREATE TABLE t (a INT PRIMARY KEY, b INT)");
    assertThat(lua("box.space.T:create_check_constraint('k', 'b < 5').expr")).isEqualTo("[b < 5]");
    String refusal = "196: Check constraint failed 'k': b < 5";

    assertThat(client.insert(512, 1, 7).shown()).isEqualTo(refusal);
    assertThat(client.insert(512, 1, 4).shown()).isEqualTo("[[1, 4]]");
    assertThat(lua("box.space.T:update(1, {{'+', 2, 1}})")).isEqualTo(refusal);
    assertThat(lua("box.space.T:upsert({1, 1}, {{'+', 2, 1}})")).isEqualTo(refusal);
    run("ALTER TABLE t DISABLE CHECK CONSTRAINT \"k\"", "UPDATE t SET b = 9");
    client.eval("box.space.T.ck_constraint.k:enable(true)").data();
    assertThat(lua("box.space.T:replace{2, 9}")).isEqualTo(refusal);
    assertThat(error("ALTER TABLE t ADD CONSTRAINT m CHECK (b < 5)")).endsWith("must be empty");
    client.eval("box.space.T.ck_constraint.k:drop()").data();
    assertThat(lua("box.space.T:replace{2, 9}")).isEqualTo("[[2, 9]]");
  }

  @Test
  void aLargeIndexIsBuiltWholeOrNotAtAll() {
    run(
        "CREATE TABLE t (a INT PRIMARY KEY, b INT)",
        "INSERT INTO t WITH n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT 3000) SELECT i, i % 2999 FROM n");

    assertThat(error("ALTER TABLE t ADD CONSTRAINT u UNIQUE (b)")).startsWith("Duplicate key");
    run("DELETE FROM t WHERE a = 0", "CREATE UNIQUE INDEX u ON t (b)");
    assertThat(lua("box.space.T.index.U:len(), box.space.T.index.U:get(0)"))
        .isEqualTo("[2999, [2999, 0]]");
  }

  @Test
  void aTableOverKeysTakesInThoseThatExistOrNamesThoseThatDoNotFit() {
    redis.pipeline(
        IntStream.range(0, 6000)
            .<List<?>>mapToObj(i -> List.of("HSET", "user:" + i, "name", "n", "Email", "e" + i))
            .toList());
    redis.call("HSET", "user:77", "age", -1);

    assertThat(redis.call("SQL", USERS)).contains("1 key does not fit: 'user:77'");
    assertThat(lua("box.space.USERS == nil")).isEqualTo("[true]");
    redis.call("HSET", "user:77", "age", 1);
    assertThat(redis.call("SQL", USERS)).startsWith(":1");
    assertThat(redis.call("SQL", "SELECT id FROM users WHERE email = 'e4321'"))
        .endsWith(":4321\r\n");
    assertThat(redis.call("HSET", "user:77", "age", -1)).contains("Check constraint failed");
    assertThat(redis.call("SQL", "DROP TABLE users")).startsWith(":1");
    assertThat(redis.call("HSET", "user:77", "age", -1)).startsWith(":0");
  }

  @Test
  void aTableOverKeysRefusesWhatCommandsWouldPassBy() {
    redis.call("SQL", USERS);
    String table = "CREATE TABLE t (id INT PRIMARY KEY %s, a INT %s) OVER KEYS '%s'";

    assertThat(redis.call("SQL", table.formatted("", "", "t:*:x*"))).contains("one final *");
    assertThat(redis.call("SQL", table.formatted("", "DEFAULT 1", "t:*")))
        .contains("support DEFAULT");
    assertThat(redis.call("SQL", table.formatted("AUTOINCREMENT", "", "t:*")))
        .contains("sequences");
    assertThat(redis.call("SQL", "CREATE TABLE t (id INT PRIMARY KEY REFERENCES users)"))
        .contains("a table over keys can have no part in it");
    assertThat(
            redis.call(
                "SQL", "CREATE TRIGGER r AFTER INSERT ON users FOR EACH ROW BEGIN SELECT 1; END"))
        .contains("does not support SQL triggers");
  }

  @Test
  void rulesNeedTheRightToAlterTheirTable() {
    run("CREATE TABLE t (a INT PRIMARY KEY)");
    client
        .eval(
            """
            box.schema.user.create('ann', {password = 'secret'})
            box.schema.user.grant('ann', 'read,write', 'universe')
            """)
        .data();
    IprotoSocket ann = server.connect("ann", "secret");

    for (String statement :
        List.of(
            "CREATE TRIGGER r AFTER INSERT ON t FOR EACH ROW BEGIN SELECT 1; END",
            "ALTER TABLE t ADD CONSTRAINT k CHECK (a > 0)",
            "ALTER TABLE t ADD CONSTRAINT f FOREIGN KEY (a) REFERENCES t")) {
      assertThat(ann.execute(statement).error()).startsWith("Alter access to space 'T' is denied");
    }
  }

  @Test
  void definitionsOutlastARestart() throws IOException {
    redis.call("SQL", USERS);
    run(
        "CREATE TABLE p (a INT PRIMARY KEY AUTOINCREMENT, b INT DEFAULT (2 + 3) CHECK (b > 0))",
        "CREATE TABLE c (a INT PRIMARY KEY REFERENCES p)",
        "CREATE TRIGGER r AFTER INSERT ON p FOR EACH ROW BEGIN INSERT INTO c VALUES (new.a); END",
        "ALTER TABLE p RENAME TO \"q\"\"\"",
        "CREATE VIEW v (x) AS SELECT a + b FROM c NATURAL JOIN \"q\"\"\"",
        "INSERT INTO \"q\"\"\" DEFAULT VALUES");
    server.close();
    start();

    assertThat(redis.call("HSET", "user:1", "name", "n", "age", -1)).contains("Check constraint");
    run("INSERT INTO \"q\"\"\" DEFAULT VALUES");
    assertThat(rows("SELECT x FROM v ORDER BY x")).isEqualTo("[[6], [7]]");
    assertThat(error("INSERT INTO \"q\"\"\" VALUES (3, 0)")).startsWith("Check constraint failed");
    assertThat(error("INSERT INTO c VALUES (9)")).endsWith("FOREIGN KEY constraint failed");
    assertThat(error("DROP TABLE c")).endsWith("other views depend on this space");
    assertThat(lua("box.space._trigger:get('R')[3].sql")).contains("ON \"q\"\"\" FOR");
  }

  private void run(String... statements) {
    for (String statement : statements) {
      assertThat(error(statement)).as(statement).isNull();
    }
  }

  private String error(String statement) {
    return client.execute(statement).error();
  }

  private String rows(String query) {
    return client.execute(query).shown();
  }

  private String lua(String expression) {
    return client.eval("return " + expression).shown();
  }
}
