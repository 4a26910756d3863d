package io.santoku.wire.tarantool;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.cluster.LocalCluster;
import io.santoku.wire.tarantool.IprotoSocket.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// One schema, and one application, on all the shards of a cluster.
class ClusterSchemaTest {
  private static final int NODES = Integer.getInteger("schema.nodes", 1);
  private static final int SHARDS = 3;

  private static final String APP =
      """
      local cluster = require('cluster')
      local notes = box.schema.space.create('notes', {if_not_exists = true})
      notes:create_index('id', {if_not_exists = true})
      notes:format{{'id', 'unsigned'}}
      box.schema.user.grant('guest', 'super', nil, nil, {if_not_exists = true})
      notes:before_replace(function(_, new) return new and new:update{{'!', -1, 'early'}} end)
      box.once('first rows', function()
        for id = 1, 20 do notes:insert{id} end
      end)
      notes:before_replace(function(_, new) return new and new:update{{'!', -1, 'late'}} end)

      function here(source, ...) return loadstring(source)(...) end
      function on_shards(source) return cluster.map_reduce('here', {source}) end
      function refusal(...)
        local passed, failure = pcall(...)
        return passed and 'passed' or tostring(failure)
      end
      -- Its shard key is the first field.
      function filled(name, count, options)
        local space = box.schema.space.create(name, options or {shard_key = {1}})
        space:create_index('primary', {parts = {1, 'unsigned', 2, 'unsigned'}})
        on_shards(([[
          local space = box.space.%s
          box.begin()
          for id = 1, %d do pcall(space.insert, space, {id, 0, id}) end
          box.commit()]]):format(name, count))
        return space
      end
      """;

  @TempDir static Path home;
  private static LocalCluster cluster;
  private static IprotoSocket client;

  @BeforeAll
  static void start() throws IOException {
    Path app = Files.writeString(home.resolve("app.lua"), APP);
    cluster = LocalCluster.start(home, NODES, SHARDS, "app " + app);
    connect();
  }

  @AfterAll
  static void stop() {
    client.close();
    cluster.close();
  }

  @Test
  void firstRowsReachTheirShardsOnceAndFindTheTriggersSetSoFar() {
    assertThat(eval("return box.space.notes:count(20, {iterator = 'LE'}), box.space.notes:get(7)"))
        .isEqualTo("[20, [7, early]]");
    assertThat(eval("return box.info.shard == nil, on_shards('return box.info.shard')"))
        .isEqualTo("[true, [0, 1, 2]]");
  }

  @Test
  void aRestartedNodeRunsTheFileAgainBeforeItsShardsTakeWrites() {
    eval("filled('lasting', 30)");
    client.close();
    cluster.stop(0);
    cluster.start(0);
    connect();

    assertThat(eval("return #box.space.notes:insert{100}, box.space.notes:get(7)"))
        .isEqualTo("[3, [7, early]]");
    assertThat(eval("return box.space.lasting:create_index('i', {unique = false}):count()"))
        .isEqualTo("[30]");
  }

  @Test
  void aLargeSpaceGetsItsIndexOnEveryShardAndIsTruncatedThere() {
    assertThat(
            eval(
                """
                local space = filled('large', 6000)
                space:create_index('third', {unique = false, parts = {3, 'unsigned'}})
                local count = space.index.third:count()
                space:truncate()
                return count, on_shards('return box.space.large:len()')
                """))
        .isEqualTo("[6000, [0, 0, 0]]");
    assertThat(eval("box.space.large:drop() return on_shards('return box.space.large == nil')"))
        .isEqualTo("[[true, true, true]]");
  }

  @Test
  void whatOneShardRefusesIsTakenBackEverywhere() {
    eval("filled('refusing', 4000):insert{5, 1, 5}");

    assertThat(
            error("box.space.refusing:create_index('u', {parts = {1, 'unsigned', 3, 'unsigned'}})"))
        .startsWith("Duplicate key exists in unique index 'u'");
    assertThat(
            eval("return #box.space.refusing.index, on_shards('return #box.space.refusing.index')"))
        .isEqualTo("[0, [0, 0, 0]]");

    eval(
        """
        box.space.refusing:format{{'a', 'unsigned'}, {'b', 'unsigned'}, {'c', 'unsigned'}}
        box.space.refusing:insert{5, 2, 6, 'text'}
        """);
    assertThat(
            error(
                """
                box.space.refusing:format{{'a', 'unsigned'}, {'b', 'unsigned'}, {'c', 'any'},
                    {'d', 'unsigned', is_nullable = true}}
                """))
        .contains("Tuple field 4");
    assertThat(eval("return on_shards('return #box.space.refusing:format()')"))
        .isEqualTo("[[3, 3, 3]]");
    assertThat(eval("for id = 1, 9 do box.space.refusing:insert{id, 9, 9} end return true"))
        .isEqualTo("[true]");
  }

  @Test
  void aChangeThatDestroysCannotBeJoinedToOneThatMayBeRefused() {
    eval("filled('kept', 10) filled('other', 10)");

    assertThat(
            error(
                """
                box.atomic(function()
                  box.space.kept:truncate()
                  box.space.other:create_index('i', {unique = false, parts = {3, 'string'}})
                end)
                """))
        .contains("dropping or truncating in one transaction");
    assertThat(eval("return box.space.kept:len()")).isEqualTo("[10]");
  }

  @Test
  void definitionsThatShardsCannotUpholdAreRefusedByName() {
    eval("filled('strict', 0)");

    assertThat(error("box.space.strict:create_index('email', {parts = {3, 'string'}})"))
        .contains("'email'", "must include the shard key");
    assertThat(error("box.space.strict:alter{shard_key = {2}}")).contains("cannot change");
    assertThat(error("box.schema.space.create('lacking', {shard_key = {2}}):create_index('p')"))
        .contains("'p'", "must include the shard key");
    assertThat(
            error(
                "box.space.lacking:create_index('p', {parts = {{2, 'string', collation = 'unicode_ci'}}})"))
        .contains("collation 'unicode_ci'");
    assertThat(error("box.schema.space.create('fleeting', {temporary = true})"))
        .contains("temporary spaces");
    assertThat(
            error(
                """
                box.execute('CREATE TABLE parent (id INT PRIMARY KEY)')
                error(select(2, box.execute(
                    'CREATE TABLE child (id INT PRIMARY KEY, p INT CONSTRAINT up REFERENCES parent)')))
                """))
        .contains("'UP'", "shard keys");
  }

  @Test
  void aShardTakesOnlyItsOwnTuplesAndNoDefinitions() {
    eval("filled('placed', 0)");

    assertThat(
            eval(
                "return on_shards('local s = box.space.placed return refusal(s.insert, s, {1, 1})')"))
        .containsOnlyOnce("passed")
        .contains("whose shard key belongs to shard");
    assertThat(eval("return on_shards('return refusal(box.schema.space.create, [[own]])')"))
        .doesNotContain("passed")
        .contains("A shard cannot change the schema");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s:get{1, 0}",
        "s:update({1, 0}, {})",
        "s:delete{1, 0}",
        "s:select{1}",
        "s:count{1}"
      })
  void aShardDoesNotPassAnotherShardsTupleOffAsMissing(String use) {
    eval("if not box.space.sought then filled('sought', 0) end");

    assertThat(
            eval(
                "return on_shards('local s = box.space.sought return refusal(function() %s end)')"
                    .formatted(use)))
        .containsOnlyOnce("passed")
        .contains("whose shard key belongs to shard");
  }

  @ParameterizedTest
  @ValueSource(ints = {77, 109})
  void aProcedureNeverFailsWithACodeThatInvitesItsRepetition(int code) {
    String failing = "box.error{code = %d, reason = 'halfway'}".formatted(code);

    assertThat(client.eval(failing).shown()).startsWith("115: ").contains("halfway");
    assertThat(client.call("cluster.call", 1, "here", List.of(failing)).shown())
        .startsWith("115: ");
    assertThat(client.call("cluster.map_reduce", "here", List.of(failing)).shown())
        .startsWith("115: ");
  }

  @Test
  void noTwoShardsDrawTheSameValue() {
    assertThat(
            eval(
                """
                box.schema.space.create('counted'):create_index('id', {sequence = true})
                box.schema.sequence.create('tickets')
                on_shards([[for _ = 1, 50 do
                  box.space.counted:insert{box.NULL, box.sequence.tickets:next()}
                end]])
                local tickets, count = {}, 0
                for _, row in box.space.counted:pairs() do
                  count = count + (tickets[row[2]] and 0 or 1)
                  tickets[row[2]] = assert(box.space.counted:get(row[1]))
                end
                box.space.counted:drop()
                return count, on_shards('return box.space._sequence_data:len()')
                """))
        .isEqualTo("[150, [1, 1, 1]]");
    assertThat(error("box.sequence.tickets:set(1)")).contains("setting or resetting");
  }

  @Test
  void anIndexsFunctionRunsOnTheShards() {
    assertThat(
            eval(
                """
                local space = filled('computed', 4000)
                box.schema.func.create('half', {is_deterministic = true, is_sandboxed = true,
                    body = 'function(row) return {row[3] % 2} end'})
                space:create_index('half', {unique = false, func = 'half', parts = {1, 'unsigned'}})
                local count = space.index.half:count(1)
                space:drop()
                return count
                """))
        .isEqualTo("[2000]");
  }

  @Test
  void aTableOverKeysIndexesEachShardsKeysUnlessOneDoesNotFit() {
    for (int id = 1; id <= 12; id++) {
      cluster.queryOwner("user:" + id, "HSET", "user:" + id, "age", id == 12 ? "old" : id);
    }
    String declaration =
        """
        local _, failure = box.execute(
            [[CREATE TABLE users (id INT PRIMARY KEY, "age" INT) OVER KEYS 'user:*']])
        return failure and error(failure)
        """;
    assertThat(error(declaration)).contains("user:12");

    cluster.queryOwner("user:12", "HSET", "user:12", "age", 12);
    eval(declaration);
    assertThat(
            eval(
                "return box.space.USERS:insert{13, 13}, box.space.USERS:get(5), box.space.USERS:len()"))
        .isEqualTo("[[13, 13], [5, 5], 13]");
    assertThat(cluster.queryOwner("user:13", "HGET", "user:13", "age").text()).isEqualTo("13");
  }

  @Test
  void usersAndGrantsHaveTheSameIdsEverywhere() {
    assertThat(
            eval(
                """
                box.schema.user.create('reader', {password = 'secret'})
                box.schema.user.grant('reader', 'read', 'space', 'notes')
                local id = box.space._user.index.name:get('reader').id
                return on_shards('return box.space._user.index.name:get("reader").id == ' .. id)
                """))
        .isEqualTo("[[true, true, true]]");
    try (var reader = new IprotoSocket(cluster.server(NODES - 1).tarantoolPort())) {
      int notes = Integer.parseInt(eval("return box.space.notes.id").replaceAll("\\D", ""));
      assertThat(reader.logIn("reader", "secret").error()).isNull();
      assertThat(reader.select(notes, 3).error()).isNull();
      eval("box.schema.user.revoke('reader', 'read', 'space', 'notes')");
      assertThat(reader.select(notes, 3).error()).contains("denied");
    }
  }

  private static void connect() {
    for (int node : cluster.nodes()) {
      eventually(() -> assertThat(cluster.server(node).tarantoolPort()).isPositive());
    }
    cluster.awaitServing();
    client = new IprotoSocket(cluster.server(0).tarantoolPort());
  }

  private static String eval(String source) {
    Answer answer = client.eval(source);
    assertThat(answer.error()).isNull();
    return answer.data().toString();
  }

  private static String error(String source) {
    return client.eval(source).error();
  }
}
