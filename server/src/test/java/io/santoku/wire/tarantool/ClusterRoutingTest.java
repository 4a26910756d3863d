package io.santoku.wire.tarantool;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.wire.cluster.LocalCluster;
import io.santoku.wire.tarantool.IprotoSocket.Answer;
import io.santoku.wire.tarantool.RandomDataRequests.Field;
import io.santoku.wire.tarantool.RandomDataRequests.Index;
import io.santoku.wire.tarantool.RandomDataRequests.Sample;
import io.tarantool.driver.api.conditions.Conditions;
import io.tarantool.driver.api.tuple.DefaultTarantoolTupleFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// The Tarantool port of a cluster's nodes. For a long differential run:
///
///     scripts/mvn test -pl server -am -Dtest=ClusterRoutingTest -Diproto.requests=200000 -Diproto.seed=7
class ClusterRoutingTest {
  private static final int REQUESTS = Integer.getInteger("iproto.requests", 2000);
  private static final long SEED = Long.getLong("iproto.seed", 1);
  private static final int NODES = Integer.getInteger("iproto.nodes", 2);
  private static final int SHARDS = 3;
  private static final int PIPELINED = 40;
  private static final int NEIGHBOR = 11;
  private static final int ACCOUNTS = 600;
  private static final int NUMBERS = 601;
  private static final int NUMBER_COUNT = 3000;

  /// Each unique index has the primary key, which is the shard key.
  private static final List<List<Index>> SPACES =
      List.of(
          RandomDataRequests.TREES,
          List.of(
              new Index("HASH", "parts = {1, 'unsigned'}", Field.ID),
              new Index("TREE", "parts = {4, 'unsigned', 1, 'unsigned'}", Field.BITS, Field.ID),
              new Index(
                  "TREE", "unique = false, parts = {{6, 'unsigned', path = '[*]'}}", Field.BITS)),
          RandomDataRequests.BITSET_AND_RTREE);

  @TempDir static Path home;
  private static LocalCluster cluster;
  private static RandomDataRequests requests;
  private final List<IprotoSocket> clients = new ArrayList<>();

  @BeforeAll
  static void start() throws IOException {
    requests = new RandomDataRequests(SPACES, SEED);
    Path app = Files.writeString(home.resolve("app.lua"), application(requests.schema()));
    cluster = LocalCluster.start(home, NODES, SHARDS, "app " + app);
    for (int node : cluster.nodes()) {
      eventually(() -> assertThat(cluster.server(node).tarantoolPort()).isPositive());
    }
    try (var client = new IprotoSocket(cluster.server(0).tarantoolPort())) {
      client.logIn("app", "secret");
      client.sendRaw(
          IntStream.range(0, NUMBER_COUNT)
              .mapToObj(
                  n -> client.next(IprotoSocket.INSERT, IprotoSocket.storing(NUMBERS, n, n % 7)))
              .toArray(byte[][]::new));
      IntStream.range(0, NUMBER_COUNT).forEach(_ -> assertThat(client.read().error()).isNull());
    }
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @AfterEach
  void disconnect() {
    clients.forEach(IprotoSocket::close);
  }

  static List<Integer> nodes() {
    return cluster.nodes();
  }

  @Test
  void pipelinedRequestsGetTheRepliesOfASingleServer(@TempDir Path directory) throws IOException {
    List<IprotoSocket> routers = nodes().stream().map(node -> connect(node, "app")).toList();
    int withTuples = 0;
    try (var single = new AppServer(directory, AppServer.OPEN_TO_GUEST + requests.schema())) {
      IprotoSocket model = single.connect();
      for (int round = 0; round < REQUESTS / PIPELINED; round++) {
        List<Sample> samples =
            Stream.generate(requests::next)
                .filter(ClusterRoutingTest::isAnsweredAlike)
                .limit(PIPELINED)
                .toList();
        List<String> expected = answers(model, samples);
        List<String> actual = answers(routers.get(round % NODES), samples);
        for (int i = 0; i < PIPELINED; i++) {
          assertThat(actual.get(i))
              .as("seed %d, round %d: %s", SEED, round, samples.get(i))
              .isEqualTo(expected.get(i));
          withTuples += expected.get(i).startsWith("[[") ? 1 : 0;
        }
      }
    }
    assertThat(withTuples).isGreaterThan(REQUESTS / 5);
  }

  @ParameterizedTest
  @MethodSource("nodes")
  void aMergeOfManyPagesBreaksTiesByPrimaryKey(int node) {
    IprotoSocket client = connect(node, "app");
    List<List<Long>> rising =
        LongStream.range(0, NUMBER_COUNT)
            .mapToObj(n -> List.of(n, n % 7))
            .sorted(Comparator.comparing(List::getLast))
            .toList();

    assertThat(select(client, 2, 0, NUMBER_COUNT).data()).isEqualTo(rising);
    assertThat(select(client, 4, 2500, 100).data())
        .isEqualTo(rising.reversed().subList(2500, 2600));
    assertThat(client.eval("return box.space.numbers.index.rest:pairs():totable()").data())
        .isEqualTo(List.of(rising));
  }

  @ParameterizedTest
  @MethodSource("nodes")
  void theHomeApplicationUsesSpacesAsOnOneServer(int node) {
    IprotoSocket client = connect(node, "app");

    assertThat(
            client
                .eval(
                    """
                    local s, n = box.space.accounts, box.space.numbers
                    s:insert{'eve', 'a', 1}
                    s:upsert({'eve', 'a', 0}, {{'+', 3, 1}})
                    local updated = s:update({'eve', 'a'}, {{'+', 'balance', 1}}).balance
                    local _, again = pcall(s.insert, s, {'eve', 'a', 1})
                    local _, partial = pcall(s.get, s, {'eve'})
                    return updated, again.code, partial.code, s:count('eve'), s:delete{'eve', 'a'},
                        s:get{'eve', 'a'} == nil, n:len(), n.index.rest:count(3),
                        n.index.rest:min(), n.index.primary:max()
                    """)
                .shown())
        .isEqualTo("[3, 3, 19, 1, [eve, a, 3], true, 3000, 429, [0, 0], [2999, 3]]");
    assertThat(client.call("box.space.accounts:select", "bank").shown())
        .isEqualTo("[[[bank, reserve, 1000]]]");
    assertThat(client.eval("box.begin() box.space.numbers:get(1)").error())
        .contains("cannot be part of a transaction", "cluster.call");
  }

  @ParameterizedTest
  @MethodSource("nodes")
  void theHomeApplicationsCommandsReachTheirKeysShard(int node) {
    connect(node, "app").eval("box.schema.user.grant('guest', 'super')").data();
    try (var guest = new IprotoSocket(cluster.server(node).tarantoolPort())) {
      runCommands(guest, node);
    } finally {
      connect(node, "app").eval("box.schema.user.revoke('guest', 'super')").data();
    }
  }

  /// With no `requirepass`, a guest has the keys of the default user, and `app` has none.
  private void runCommands(IprotoSocket client, int node) {
    String key = "counter" + node;

    assertThat(client.eval("return redis.call('INCRBY', ..., 5)", key).shown()).isEqualTo("[5]");
    assertThat(cluster.queryOwner(key, "GET", key).text()).isEqualTo("5");
    assertThat(client.eval("return redis.call('GET', 'missing')").shown()).isEqualTo("[false]");
    assertThat(client.eval("redis.call('LPOP', ...)", key).error()).contains("WRONGTYPE");
    assertThat(client.eval("redis.call('MGET', 'a', 'b')").error()).contains("same slot");
    assertThat(client.eval("redis.call('DBSIZE')").error()).contains("router port");
    assertThat(connect(node, "app").eval("redis.call('GET', ...)", key).error()).contains("ACL");

    client.call("cluster.call", key, "set_key", List.of(key, "v")).data();
    assertThat(cluster.queryOwner(key, "GET", key).text()).isEqualTo("v");
  }

  @ParameterizedTest
  @MethodSource("nodes")
  void aFunctionRunsAsATransactionWhereItsKeyLives(int node) {
    IprotoSocket client = connect(node, "app");
    String owner = "owner" + node;
    client.insert(ACCOUNTS, owner, "a", 10).data();
    client.insert(ACCOUNTS, owner, "b", 0).data();

    assertThat(client.call("cluster.call", owner, "transfer", List.of(owner, "a", "b", 1)).shown())
        .isEqualTo("[9]");
    assertThat(client.call("transfer", owner, "a", "b", 2).shown()).isEqualTo("[7]");
    assertThat(
            client.eval("return cluster.call(..., 'transfer', {..., 'a', 'b', 3})", owner).shown())
        .isEqualTo("[4]");
    assertThat(client.call("transfer", owner, "a", "b", 5).error()).contains("overdrawn");
    assertThat(client.select(ACCOUNTS, owner).shown())
        .isEqualTo("[[%s, a, 4], [%<s, b, 6]]".formatted(owner));

    assertThat(client.call("cluster.call", owner).error()).contains("Usage: cluster.call");
    assertThat(client.call("cluster.call", Map.of(), "shard").error()).contains("a shard key");
  }

  @ParameterizedTest
  @MethodSource("nodes")
  void mapReduceRunsOnEveryShardOrFails(int node) {
    IprotoSocket client = connect(node, "app");

    assertThat(client.call("cluster.map_reduce", "shard").shown()).isEqualTo("[[0, 1, 2]]");
    assertThat(client.call("cluster.map_reduce", "count_numbers", List.of(), "sum").shown())
        .isEqualTo("[3000]");
    assertThat(client.eval("return cluster.map_reduce('count_numbers', nil, sum)").shown())
        .isEqualTo("[3000]");
    assertThat(client.call("cluster.map_reduce", "fail_on", List.of(1)).error())
        .contains("unlucky", "on shard 1");
  }

  @ParameterizedTest
  @MethodSource("nodes")
  void noRouteGetsRoundPermissions(int node) {
    IprotoSocket clerk = connect(node, "clerk");
    String mayNotRead = "42: Read access to space 'accounts' is denied for user 'clerk'";
    String mayNotCall = "42: Execute access to function 'shard' is denied for user 'clerk'";

    assertThat(clerk.select(NUMBERS, 8).shown()).isEqualTo("[[8, 1]]");
    assertThat(clerk.insert(NUMBERS, 8, 1).error()).startsWith("Write access");
    assertThat(clerk.select(ACCOUNTS).shown()).isEqualTo(mayNotRead);
    assertThat(clerk.call("reserve").shown()).isEqualTo(mayNotRead);
    assertThat(clerk.call("cluster.call", "bank", "reserve").shown()).isEqualTo(mayNotRead);
    assertThat(clerk.call("cluster.map_reduce", "reserve").shown()).startsWith(mayNotRead);
    assertThat(clerk.call("cluster.call", "bank", "shard").shown()).isEqualTo(mayNotCall);
    assertThat(clerk.call("cluster.map_reduce", "shard").shown()).isEqualTo(mayNotCall);
    assertThat(clerk.eval("return 1").error()).startsWith("Execute access");
    assertThat(clerk.call("reserve_as_owner").shown()).isEqualTo("[1000]");

    clerk.logIn("guest", "");
    assertThat(clerk.select(NUMBERS, 8).error()).contains("denied for user 'guest'");
    clerk.logIn("app", "secret");
    assertThat(clerk.call("cluster.call", "bank", "reserve").shown()).isEqualTo("[1000]");
  }

  @Test
  void aFiberOfARemovedUserDoesNotGetTheKeysOfItsNamesake() {
    IprotoSocket app = connect(0, "app");
    nodes().forEach(node -> cluster.query(node, "ACL", "SETUSER", "leaver", "on", ">secret"));
    app.eval("box.schema.user.grant('leaver', 'super')").data();
    connect(0, "leaver")
        .eval(
            """
            local fiber = require('fiber')
            go, outcome = fiber.channel(1), fiber.channel(1)
            fiber.create(function()
              go:get()
              outcome:put(tostring(select(2, pcall(redis.call, 'INCR', 'inherited'))))
            end)
            """)
        .data();

    for (int node : nodes()) {
      cluster.query(node, "ACL", "DELUSER", "leaver");
      cluster.query(node, "ACL", "SETUSER", "leaver", "on", ">other", "~*", "+@all");
    }

    assertThat(app.eval("go:put(true) return outcome:get()").shown())
        .isEqualTo("[User 'leaver' is not found]");
  }

  @ParameterizedTest
  @MethodSource("nodes")
  void aChangeOfSchemaIsEverywhereOnceAnswered(int node) {
    IprotoSocket client = connect(node, "app");
    int space = 700 + node;
    long before = client.select(NUMBERS, 1).schemaVersion();

    client.sendRaw(
        client.next(
            IprotoSocket.INSERT,
            IprotoSocket.storing(280, space, 1, "s" + space, "memtx", 0, Map.of(), List.of())),
        client.next(
            IprotoSocket.EVAL,
            IprotoSocket.evaluating("box.space[...]:create_index('primary')", space)));
    client.read().data();
    Answer defined = client.read();

    assertThat(defined.error()).isNull();
    assertThat(defined.schemaVersion()).isNotEqualTo(before);
    for (int id = 0; id < 10; id++) {
      assertThat(client.insert(space, id).data()).hasSize(1);
    }
    assertThat(client.select(space).schemaVersion())
        .isEqualTo(client.ask(IprotoSocket.PING, Map.of()).schemaVersion());
  }

  @Test
  void theJavaConnectorWorksUnchanged() throws Exception {
    try (var client = CartridgeDriverTest.connect(cluster.server(NODES - 1).tarantoolPort())) {
      var tuples = new DefaultTarantoolTupleFactory(client.getConfig().getMessagePackMapper());
      var accounts = client.space("accounts");
      accounts.insert(tuples.create("java", "a", 5)).get();

      assertThatThrownBy(() -> accounts.insert(tuples.create("java", "a", 5)).get())
          .hasMessageContaining("Duplicate key");
      assertThat(client.space("numbers").select(Conditions.indexEquals("rest", List.of(3))).get())
          .hasSize(429);
      assertThat(
              client.call("cluster.call", "java", "transfer", List.of("java", "a", "a", 1)).get())
          .isEqualTo(List.of(5));
    }
  }

  @Test
  @Tag("peers")
  void netBoxWorksUnchanged(@TempDir Path directory) throws Exception {
    String script =
        """
        local function show(...) print(require('json').encode{...}) end
        local c = require('net.box').connect('127.0.0.1:%d', {user = 'app', password = 'secret'})
        local accounts, rest = c.space.accounts, c.space.numbers.index.rest
        show(accounts:insert{'lua', 'a', 5}.balance, accounts:get{'lua', 'a'})
        show(rest:select(3, {iterator = 'GT', limit = 2}), rest:count(3), rest:max())
        show(c:call('cluster.map_reduce', {'count_numbers', {}, 'sum'}))
        c:eval("box.schema.space.create('later', {id = 800}):create_index('primary')")
        c:reload_schema()
        show(c.space.later:insert{1})
        """
            .formatted(cluster.server(NODES - 1).tarantoolPort());

    assertThat(RealTarantool.run(directory, script))
        .isEqualTo(
            """
            [5,["lua","a",5]]
            [[[4,4],[11,4]],429,[2995,6]]
            [3000]
            [[1]]
            """);
  }

  private static String application(String schema) {
    return """
    box.once('schema', function()
      %s
      local accounts = box.schema.space.create('accounts', {id = 600, shard_key = {'owner'},
          format = {{'owner', 'string'}, {'name', 'string'}, {'balance', 'integer'}}})
      accounts:create_index('primary', {parts = {'owner', 'name'}})
      accounts:insert{'bank', 'reserve', 1000}
      local numbers = box.schema.space.create('numbers', {id = 601})
      numbers:create_index('primary')
      numbers:create_index('rest', {unique = false, parts = {2, 'unsigned'}})
      box.schema.func.create('transfer', {opts = {key_argument = 1}})
      box.schema.func.create('reserve')
      box.schema.func.create('reserve_as_owner', {setuid = true})
      box.schema.user.create('app', {password = 'secret'})
      box.schema.user.grant('app', 'super')
      box.schema.user.create('clerk', {password = 'secret'})
      box.schema.user.grant('clerk', 'read', 'space', 'numbers')
      box.schema.user.grant('clerk', 'execute', 'function', 'reserve')
      box.schema.user.grant('clerk', 'execute', 'function', 'reserve_as_owner')
    end)

    function transfer(owner, from, to, amount)
      return box.atomic(function()
        box.space.accounts:update({owner, to}, {{'+', 'balance', amount}})
        local left = box.space.accounts:update({owner, from}, {{'-', 'balance', amount}}).balance
        assert(left >= 0, 'overdrawn')
        return left
      end)
    end
    function reserve() return box.space.accounts:get{'bank', 'reserve'}.balance end
    reserve_as_owner = reserve
    function shard() return cluster.shard end
    function fail_on(shard) assert(cluster.shard ~= shard, 'unlucky') end
    function count_numbers() return box.space.numbers:len() end
    function sum(list) return require('fun').iter(list):sum() end
    function set_key(key, value) return redis.call('SET', key, value) end
    """
        .formatted(schema);
  }

  private IprotoSocket connect(int node, String user) {
    var client = new IprotoSocket(cluster.server(node).tarantoolPort());
    clients.add(client);
    assertThat(client.logIn(user, "secret").error()).isNull();
    return client;
  }

  /// A cluster refuses `NEIGHBOR`. Both refuse a change of a primary key, but only a single server
  /// can say that the new key is taken.
  private static boolean isAnsweredAlike(Sample sample) {
    Object operations = sample.body().get(sample.type() == IprotoSocket.UPDATE ? 0x21 : 0x28);
    List<Integer> keyFields = sample.body().get(0x10).equals(514) ? List.of(1, 2) : List.of(1);
    return operations instanceof List<?> list
        ? list.stream()
            .noneMatch(each ->
                ((List<?>) each).get(1) instanceof Integer field && keyFields.contains(field))
        : !sample.body().getOrDefault(0x14, 0).equals(NEIGHBOR);
  }

  private static Answer select(IprotoSocket client, int iterator, int offset, int limit) {
    return client.ask(
        IprotoSocket.SELECT,
        IprotoSocket.selection(NUMBERS, 1, iterator, List.of(), offset, limit));
  }

  private static List<String> answers(IprotoSocket server, List<Sample> samples) {
    server.sendRaw(
        samples.stream().map(each -> server.next(each.type(), each.body())).toArray(byte[][]::new));
    List<Answer> answers =
        Stream.generate(server::read)
            .limit(samples.size())
            .sorted(Comparator.comparingLong(Answer::sync))
            .toList();
    return IntStream.range(0, samples.size())
        .mapToObj(i -> samples.get(i).shown(answers.get(i)))
        .toList();
  }
}
