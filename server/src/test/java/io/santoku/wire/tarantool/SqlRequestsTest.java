package io.santoku.wire.tarantool;

import static io.santoku.wire.tarantool.IprotoSocket.EVAL;
import static io.santoku.wire.tarantool.IprotoSocket.EXECUTE;
import static io.santoku.wire.tarantool.IprotoSocket.PREPARE;
import static io.santoku.wire.tarantool.IprotoSocket.evaluating;
import static io.santoku.wire.tarantool.IprotoSocket.executing;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.RespClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlRequestsTest {
  private static final String APP =
      AppServer.OPEN_TO_GUEST
          + """
          assert(box.execute('CREATE TABLE t (id INT PRIMARY KEY AUTOINCREMENT, name STRING)'))
          function sql(...) return assert(box.execute(...)) end
          """;

  @AutoClose AppServer server;
  IprotoSocket client;

  @BeforeEach
  void start(@TempDir Path directory) throws IOException {
    server = new AppServer(directory, APP);
    client = server.connect();
  }

  @Test
  void answersWithInfoOrMetadata() {
    assertThat(
            client
                .execute("INSERT INTO t VALUES (NULL, ?), (NULL, :b)", "a", Map.of(":b", "b"))
                .body())
        .hasToString("{66={0=2, 1=[1, 2]}}");
    String query = "SELECT id FROM t WHERE name = ?";
    assertThat(client.execute(query, "b").body()).hasToString("{50=[{0=ID, 1=integer}], 48=[[2]]}");
    client
        .call(
            "box.space._session_settings:update",
            "sql_full_metadata",
            List.of(List.of("=", 2, true)))
        .data();
    client.execute("SET SESSION \"sql_full_column_names\" = TRUE");
    assertThat(client.execute(query, "c").body())
        .hasToString("{50=[{0=T.ID, 1=integer, 3=false, 4=true, 5=id}], 48=[]}");
    assertThat(client.eval("return box.session.settings.sql_full_column_names").shown())
        .isEqualTo("[true]");
    assertThat(server.connect().execute(query, "c").body())
        .hasToString("{50=[{0=ID, 1=integer}], 48=[]}");
  }

  @Test
  void refusesBadRequests() {
    assertThat(client.ask(EXECUTE, Map.of()).error()).contains("SQL text or stmt id");
    assertThat(client.ask(EXECUTE, Map.of(0x40, "SELECT 1", 0x43, 1)).error())
        .contains("choose one");
    assertThat(client.execute("SELECT ?", 1, 2).error()).contains("number of parameters");
    assertThat(client.execute("SELECT ?", List.of()).error())
        .contains("type ARRAY for parameter 1");
    assertThat(client.execute("SELECT :a", Map.of(":b", 1)).error()).contains("':b' was not found");
    assertThat(client.execute("START TRANSACTION").error()).contains("cannot span requests");
    assertThat(client.execute("SET SESSION \"sql_vdbe_debug\" = TRUE").error())
        .contains("does not support");
  }

  @Test
  void aPreparedStatementIsItsSessionsAndOutlivesTheSchema() {
    Object id = client.ask(PREPARE, Map.of(0x40, "SELECT * FROM t")).body().get(0x43L);
    assertThat(client.execute(id).shown()).isEqualTo("[]");
    assertThat(server.connect().execute(id).code()).isEqualTo(211);
    client.execute("DROP TABLE t");
    assertThat(client.execute(id).error()).contains("does not exist");
    client.execute("CREATE TABLE t (id INT PRIMARY KEY)");
    client.eval("box.space.T:insert{5}").data();
    assertThat(client.execute(id).shown()).isEqualTo("[[5]]");
    assertThat(client.eval("return sql(...).rows", id).shown()).isEqualTo("[[[5]]]");
    assertThat(client.ask(PREPARE, Map.of(0x43, id)).body()).isEmpty();
    assertThat(client.execute(id).code()).isEqualTo(211);
  }

  @Test
  void aSessionMayPrepareOnlySoMuch() {
    String padding = " ".repeat(2 << 20);
    Object first = client.ask(PREPARE, Map.of(0x40, "SELECT 1" + padding)).body().get(0x43L);
    client.ask(PREPARE, Map.of(0x40, "SELECT 2" + padding));
    assertThat(client.ask(PREPARE, Map.of(0x40, "SELECT 3" + padding)).code()).isEqualTo(210);
    client.ask(PREPARE, Map.of(0x43, first));
    assertThat(client.ask(PREPARE, Map.of(0x40, "SELECT 3" + padding)).error()).isNull();
  }

  @Test
  void pipelinedRequestsTakeEffectInOrderAndFailAlone() {
    var packets = new ArrayList<byte[]>();
    packets.add(client.next(EVAL, evaluating("sql('CREATE TABLE u (id INT PRIMARY KEY)')")));
    for (int i = 0; i < 200; i++) {
      packets.add(client.next(EXECUTE, executing("INSERT INTO u VALUES (?)", i / 2)));
    }
    packets.add(
        client.next(EXECUTE, executing("SELECT count(*) FROM u, u AS v WHERE u.id + v.id >= 0")));
    client.sendRaw(packets.toArray(byte[][]::new));
    List<IprotoSocket.Answer> answers =
        Stream.generate(client::read)
            .limit(packets.size())
            .sorted(Comparator.comparingLong(IprotoSocket.Answer::sync))
            .toList();
    for (int i = 0; i < 200; i++) {
      assertThat(answers.get(i + 1).code()).isEqualTo(i % 2 == 0 ? -1 : 3);
    }
    assertThat(answers.getLast().shown()).isEqualTo("[[10000]]");
  }

  @Test
  void aPipelineOfMiddlingQueriesIsAnsweredWhole() {
    String query =
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)"
            + " SELECT count(*) FROM n";
    client.sendRaw(
        Stream.generate(() -> client.next(EXECUTE, executing(query)))
            .limit(100)
            .toArray(byte[][]::new));
    assertThat(Stream.generate(client::read).limit(100).map(IprotoSocket.Answer::shown))
        .containsOnly("[[1000]]");
  }

  @Test
  void nobodySeesADropThatIsUndone() {
    IprotoSocket dropper = server.connect();
    var dropping =
        CompletableFuture.supplyAsync(() ->
            dropper.eval("for i = 1, 200 do box.begin() sql('DROP TABLE t') box.rollback() end"));
    while (!dropping.isDone()) {
      assertThat(client.execute("SELECT * FROM t").shown()).isEqualTo("[]");
    }
    dropping.join().data();
  }

  @Test
  void luaTriggersFireWhereTheyCanAndAreNeverSkipped() {
    client
        .eval(
            "box.space.T:before_replace(function(_, new) return new:update{{'=', 2, 'hooked'}} end)")
        .data();
    client.execute("INSERT INTO t VALUES (1, 'a')");
    RespClient redis = server.connectRedis();
    assertThat(redis.query("SQL", "INSERT INTO t VALUES (2, 'b')").asLong()).isOne();
    assertThat(redis.query("EVAL", "redis.call('sql', 'INSERT INTO t VALUES (3, NULL)')", 0).text())
        .contains("triggers");
    assertThat(client.execute("SELECT * FROM t").shown()).isEqualTo("[[1, hooked], [2, hooked]]");
    assertThat(redis.query("SQL", "DROP TABLE t").asLong()).isOne();
    assertThat(client.eval("return box.space.T == nil").shown()).isEqualTo("[true]");
  }

  @Test
  void boxExecuteIsPartOfTheFibersTransaction() {
    String source =
        """
        sql('START TRANSACTION')
        box.space.T:insert{1, 'a'}
        sql('SAVEPOINT s')
        sql('INSERT INTO t VALUES (?, :name)', {2, {[':name'] = 'b'}})
        sql('ROLLBACK TO s')
        local result, failure = box.execute('INSERT INTO t VALUES (3, NULL), (1, NULL)')
        box.commit()
        box.begin()
        sql('DELETE FROM t')
        sql('ROLLBACK')
        box.begin()
        box.execute('INSERT OR ROLLBACK INTO t VALUES (4, NULL), (1, NULL)')
        local statement = box.prepare('SELECT * FROM t')
        return result == nil, failure.code, box.is_in_txn(), statement:execute().rows, statement.metadata[2].name
        """;
    assertThat(client.eval(source).shown()).isEqualTo("[true, 3, false, [[1, a]], NAME]");
  }

  @Test
  void deferredForeignKeysAreCheckedAtCommit() {
    String source =
        """
        sql('CREATE TABLE c (id INT PRIMARY KEY REFERENCES t DEFERRABLE INITIALLY DEFERRED)')
        box.atomic(function() sql('INSERT INTO c VALUES (1)') sql('INSERT INTO t VALUES (1, NULL)') end)
        box.begin()
        sql('INSERT INTO c VALUES (2)')
        local _, failure = pcall(box.commit)
        return failure.code, box.is_in_txn(), box.space.C:select()
        """;
    assertThat(client.eval(source).shown()).isEqualTo("[164, false, [[1]]]");
  }

  @Test
  void aStatementKeepsToTheApplicationsTimeLimit() {
    server.connectRedis().call("CONFIG", "SET", "app-time-limit", 200);
    String endless =
        "INSERT INTO t WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"
            + " SELECT i, NULL FROM n WHERE i < 5";
    assertThat(client.call("sql", endless).error()).contains("app-time-limit");
    assertThat(client.execute("SELECT * FROM t").shown()).isEqualTo("[]");
  }

  @Test
  void theModuleNetBoxSpeaksSql(@TempDir Path directory) throws IOException {
    String app =
        AppServer.OPEN_TO_GUEST
            + """
            function ask(port)
              local remote = require('net.box').connect('127.0.0.1:' .. port)
              local statement = remote:prepare('INSERT INTO t VALUES (NULL, ?)')
              local info = remote:execute(statement.stmt_id, {'a'})
              remote:unprepare(statement.stmt_id)
              return statement.param_count, info.autoincrement_ids, remote:execute('SELECT * FROM t').rows
            end
            """;
    try (var other = new AppServer(directory, app)) {
      assertThat(other.connect().call("ask", server.port()).shown())
          .isEqualTo("[1, [1], [[1, a]]]");
    }
  }
}
