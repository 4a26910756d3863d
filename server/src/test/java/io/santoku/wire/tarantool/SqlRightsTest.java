package io.santoku.wire.tarantool;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Every way to run SQL keeps to the same rights.
class SqlRightsTest {
  private static final String APP =
      """
      for _, statement in ipairs{
        'CREATE TABLE open (id INT PRIMARY KEY AUTOINCREMENT)',
        'CREATE TABLE secret (id INT PRIMARY KEY)',
        'CREATE VIEW shown AS SELECT * FROM secret',
        'CREATE TABLE watched (id INT PRIMARY KEY)',
        'CREATE TRIGGER copy AFTER INSERT ON watched FOR EACH ROW BEGIN INSERT INTO secret VALUES (new.id); END',
        "CREATE TABLE users (id STRING PRIMARY KEY, name STRING) OVER KEYS 'user:*'",
        "CREATE TABLE orders (id STRING PRIMARY KEY, name STRING) OVER KEYS 'order:*'",
      } do assert(box.execute(statement)) end
      function sql(statement) assert(box.execute(statement)) end
      box.schema.func.create('sql')
      box.schema.user.passwd('admin', 'secret')
      box.schema.user.create('ann', {password = 'secret'})
      box.schema.user.grant('ann', 'execute', 'function', 'sql')
      box.schema.user.grant('ann', 'read,write', 'sequence')
      for _, space in ipairs{'OPEN', 'SHOWN', 'WATCHED', 'USERS', 'ORDERS'} do
        box.schema.user.grant('ann', 'read,write', 'space', space)
      end
      """;

  private static final String LONG_WAIT =
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000) ";
  private static final String READS = "SELECT * FROM open";
  private static final String WRITES = "INSERT INTO open VALUES (NULL)";
  private static final String READS_USERS = "SELECT * FROM users";
  private static final String WRITES_USERS = "REPLACE INTO users VALUES ('1', 'a')";
  private static final List<String> ALL_ORDINARY =
      List.of(
          READS,
          WRITES,
          READS_USERS,
          WRITES_USERS,
          "SELECT count(*) FROM secret",
          "SELECT * FROM shown",
          "SELECT * FROM secret LIMIT 0",
          "EXPLAIN QUERY PLAN SELECT * FROM orders",
          LONG_WAIT + "SELECT count(*) FROM n LEFT JOIN secret ON id = i",
          "SELECT * FROM orders",
          "DELETE FROM orders",
          "DELETE FROM secret",
          "INSERT INTO watched SELECT coalesce(max(id), 0) + 1 FROM watched");
  private static final List<String> ADMINISTRATIVE =
      List.of(
          "SELECT * FROM \"_user\"",
          "DELETE FROM \"_priv\"",
          "DROP TABLE watched",
          "CREATE TABLE other (id INT PRIMARY KEY)");

  @AutoClose AppServer server;
  RespClient administrator;

  @BeforeEach
  void start(@TempDir Path directory) throws IOException {
    server = new AppServer(directory, APP);
    administrator = server.connectRedis();
  }

  @Test
  void aUserOfEveryKeyUsesEveryTableButNotTheSchema() {
    assertAllowsOnly(redisRoutes("bob", "~* +@all -@admin"), ALL_ORDINARY);
  }

  @Test
  void aUserWithoutHsetOrWritableKeysOnlyReads() {
    List<String> queries =
        ALL_ORDINARY.stream().filter(each -> each.matches("(SELECT|WITH|EXPLAIN).*")).toList();
    assertAllowsOnly(redisRoutes("bob", "~* +@read +@sql +@scripting +@transaction"), queries);
    assertAllowsOnly(redisRoutes("cat", "%R~* +@all"), queries);
  }

  @Test
  void keyPatternsReachOnlyTheirOwnTables() {
    assertAllowsOnly(
        redisRoutes("bob", "~user:* ~order:1* +@all"), List.of(READS_USERS, WRITES_USERS));
  }

  @Test
  void theCommandIsNeededAndItsLossAppliesAtOnce() {
    Function<String, @Nullable String> plain = redisRoutes("bob", "~* +@all -@admin").getFirst();
    assertThat(plain.apply(READS)).isNull();
    administrator.call("ACL", "SETUSER", "bob", "resetkeys");
    assertThat(plain.apply(READS)).startsWith("NOPERM Read access to space 'OPEN'");
    administrator.call("ACL", "SETUSER", "bob", "~*", "-@all", "+@read", "+@write");
    assertThat(plain.apply(READS)).contains("no permissions to run the 'sql' command");
  }

  @Test
  void grantsHoldThroughEveryDoorAndReachNoKey() {
    IprotoSocket ann = server.connect("ann", "secret");
    List<Function<String, @Nullable String>> routes = new ArrayList<>(redisRoutes("ann", "+@all"));
    routes.add(statement -> ann.execute(statement).error());
    routes.add(statement -> ann.call("sql", statement).error());
    assertAllowsOnly(routes, List.of(READS, WRITES));
    administrator.call("ACL", "SETUSER", "ann", "%R~user:*");
    assertAllowsOnly(routes, List.of(READS, WRITES, READS_USERS));
  }

  @Test
  void aUserWithGrantsOwnsWhatItCreates() {
    Function<String, @Nullable String> ann = redisRoutes("ann", "+@all").getFirst();
    assertThat(ann.apply("CREATE TABLE own (id INT PRIMARY KEY)")).contains("is denied");
    server
        .connect("admin", "secret")
        .eval(
            """
            box.schema.user.grant('ann', 'create', 'space')
            box.schema.user.grant('ann', 'read,write', 'space', '_space')
            box.schema.user.grant('ann', 'read,write', 'space', '_index')
            box.schema.user.grant('ann', 'read,write', 'space', '_schema')
            """)
        .data();
    assertThat(ann.apply("CREATE TABLE own (id INT PRIMARY KEY)")).isNull();
    assertThat(ann.apply("INSERT INTO own VALUES (1)")).isNull();
    assertThat(ann.apply("CREATE TABLE theirs (id STRING PRIMARY KEY) OVER KEYS 'other:*'"))
        .contains("is denied");
  }

  @Test
  void aStrangerRunsNothingWhileAPasswordIsRequired() {
    assertThat(server.connect().execute("SELECT 1").shown()).isEqualTo("[[1]]");
    administrator.call("CONFIG", "SET", "requirepass", "secret");
    assertThat(server.connect().execute("SELECT 1").error()).contains("denied for user 'guest'");
  }

  /// Each gives a statement's error, or null.
  private List<Function<String, @Nullable String>> redisRoutes(String user, String rules) {
    Object[] setUser = ("ACL SETUSER " + user + " on >secret " + rules).split(" ");
    assertThat(administrator.query(setUser)).isEqualTo(Resp.OK);
    RespClient client = server.connectRedis();
    assertThat(client.query("AUTH", user, "secret")).isEqualTo(Resp.OK);
    return List.of(
        statement -> errorOf(client.query("SQL", statement)),
        statement -> errorOf(client.query("EVAL", "redis.call('sql', ARGV[1])", 0, statement)),
        statement ->
            errorOf(
                client
                    .pipeline(List.of(List.of("MULTI"), List.of("SQL", statement), List.of("EXEC")))
                    .getLast()
                    .get(0)));
  }

  /// Each is run twice, since the first run of a statement may be on another thread.
  private static void assertAllowsOnly(
      List<Function<String, @Nullable String>> routes, List<String> allowed) {
    for (String statement :
        Stream.concat(ALL_ORDINARY.stream(), ADMINISTRATIVE.stream()).toList()) {
      for (int run = 0; run < 2 * routes.size(); run++) {
        var error =
            assertThat(routes.get(run / 2).apply(statement)).as("route %d: %s", run / 2, statement);
        if (allowed.contains(statement)) {
          error.isNull();
        } else {
          error.contains("is denied for user");
        }
      }
    }
  }

  private static @Nullable String errorOf(Resp reply) {
    return reply.isError() ? reply.text() : null;
  }
}
