package io.santoku.wire.tarantool;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.Santoku;
import io.santoku.wire.MemcachedSocket;
import io.santoku.wire.RespClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// What every door does on a follower. The tests share one set, and leave it whole.
@SuppressWarnings("NullAway.Init")
class FollowersTest {
  private static final String APPLICATION =
      """
      box.cfg{wal_mode='none', memtx_memory=2*1024*1024*1024}
      box.schema.user.grant('guest', 'super', nil, nil, {if_not_exists=true})
      box.schema.space.create('kv', {id=600, if_not_exists=true})
      box.space.kv:format{{'key', 'string'}, {'value', 'any', is_nullable=true}}
      box.space.kv:create_index('pkey', {parts={{field=1, type='str'}}, if_not_exists=true})
      box.schema.space.create('scratch', {id=601, temporary=true, if_not_exists=true})
      box.space.scratch:create_index('pkey', {if_not_exists=true})
      assert(box.execute('CREATE TABLE IF NOT EXISTS notes (id INT PRIMARY KEY AUTOINCREMENT, n INT)'))
      box.once('seed', function()
        require('fiber').sleep(0.1)
        box.space.kv:upsert({'seeded', 1}, {{'+', 2, 1}})
      end)
      seen_at_start = box.space.kv:get('seeded')[2]
      """;

  private static final String READONLY =
      "-READONLY You can't write against a read only replica.\r\n";
  private static final int KV = 600;
  private static final int SCRATCH = 601;

  private static ThreeNodes set;

  private final List<AutoCloseable> connections = new ArrayList<>();
  private Santoku leaderNode;
  private Santoku followerNode;
  private RespClient leader;
  private RespClient follower;

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    set = new ThreeNodes(directory, APPLICATION);
  }

  @AfterAll
  static void stop() {
    set.close();
  }

  @BeforeEach
  void connect() {
    leaderNode = set.leader();
    followerNode = set.followers().getFirst();
    leader = redis(leaderNode);
    follower = redis(followerNode);
  }

  @AfterEach
  void disconnect() throws Exception {
    for (AutoCloseable connection : connections) {
      connection.close();
    }
  }

  @Test
  void applicationStartsOnEveryNodeAndOnceRunsOnce() {
    for (Santoku node : set.all()) {
      assertThat(
              box(node)
                  .eval("return seen_at_start, box.space.kv:get('seeded')[2], box.info.ro")
                  .shown())
          .isEqualTo("[1, 1, " + !node.equals(leaderNode) + "]");
    }
    assertThat(box(followerNode).eval("box.ctl.wait_ro() box.ctl.wait_rw(0.01)").shown())
        .isEqualTo("78: timed out");
  }

  @Test
  void eachDoorRefusesWritesInItsOwnWay() {
    assertThat(follower.call("SET", "k", 1)).isEqualTo(READONLY);
    assertThat(follower.call("SQL", "INSERT INTO notes VALUES (NULL, 1)")).isEqualTo(READONLY);
    assertThat(follower.call("SQL", "CREATE TABLE t (a INT PRIMARY KEY)")).isEqualTo(READONLY);
    assertThat(follower.call("EVAL", "return redis.call('SET', 'k', 1)", 0))
        .startsWith("-READONLY");
    assertThat(follower.call("EVAL", "return box.space.kv:replace{'k'}", 0))
        .startsWith("-READONLY");
    assertThat(follower.call("EVAL", "#!lua\nreturn 1", 0))
        .startsWith("-READONLY Can not run script");
    assertThat(follower.call("EVAL", "return redis.call('EXISTS', 'k')", 0)).isEqualTo(":0\r\n");
    follower.call("MULTI");
    assertThat(follower.call("SET", "k", 1)).isEqualTo(READONLY);
    assertThat(follower.call("EXEC")).startsWith("-EXECABORT");

    assertThat(memcached(followerNode).call("set k 0 0 1", "v"))
        .isEqualTo("SERVER_ERROR this node is a read-only replica");
    IprotoSocket box = box(followerNode);
    assertThat(box.insert(KV, "k").code()).isEqualTo(7);
    assertThat(box.execute("DELETE FROM notes").code()).isEqualTo(7);
    assertThat(box.eval("box.space.kv:replace{'k'}").code()).isEqualTo(7);
    assertThat(box.eval("box.schema.user.create('nobody')").code()).isEqualTo(7);
    assertThat(box.eval("box.sequence.NOTES:next()").code()).isEqualTo(7);
  }

  @Test
  void localDataStaysWritableAndLocal() {
    follower.call("SELECT", 1);
    leader.call("SELECT", 1);
    assertThat(follower.call("SET", "local", 1)).isEqualTo("+OK\r\n");
    assertThat(follower.call("EVAL", "return redis.call('INCR', 'local')", 0)).isEqualTo(":2\r\n");
    assertThat(leader.query("GET", "local").isNull()).isTrue();

    IprotoSocket box = box(followerNode);
    assertThat(box.insert(SCRATCH, 1, "b").shown()).isEqualTo("[[1, b]]");
    box.eval("box.space.scratch:insert{2, 'a'}").data();
    box(leaderNode).eval("box.space.scratch:create_index('name', {parts={2, 'string'}})").data();
    assertThat(box.eval("return box.space.scratch.index.name:select()").shown())
        .isEqualTo("[[[2, a], [1, b]]]");
    assertThat(box(leaderNode).select(SCRATCH).data()).isEmpty();
  }

  /// A stray write would close the connections.
  @Test
  void readsThatWriteOnALeaderDoNotOnAFollower() {
    leader.call("PFADD", "visitors", "a", "b");
    leader.call("SET", "brief", "v", "PX", 1);
    leader.call("HSET", "fields", "brief", 1, "lasting", 2);
    leader.call("HPEXPIRE", "fields", 1, "FIELDS", 1, "brief");
    leader.call("SET", "item", "v");

    assertThat(follower.call("PFCOUNT", "visitors")).isEqualTo(":2\r\n");
    eventually(() -> assertThat(follower.query("GET", "brief").isNull()).isTrue());
    eventually(
        () -> assertThat(follower.query("HKEYS", "fields").texts()).containsExactly("lasting"));
    var tokens = new HashSet<String>();
    set.all().forEach(node -> tokens.add(memcached(node).call("mg item c")));
    assertThat(tokens).hasSize(3).allMatch(line -> line.startsWith("HD c"));
    assertThat(follower.query("KEYS", "item").texts()).containsExactly("item");
  }

  @Test
  void aFollowersReadSeesEveryAcknowledgedWrite() {
    IprotoSocket leaderBox = box(leaderNode);
    IprotoSocket box = box(followerNode);
    MemcachedSocket cache = memcached(followerNode);
    for (int i = 0; i < 30; i++) {
      leader.call("SET", "n", i);
      assertThat(follower.query("GET", "n").asLong()).isEqualTo(i);
      leader.call("SET", "n", i + 100);
      assertThat(cache.converse("mg n v")).containsExactly("VA 3", "" + (i + 100));
      leader.call("SET", "n", -i);
      assertThat(follower.query("EVAL", "return redis.call('GET', 'n')", 0).asLong()).isEqualTo(-i);
      leaderBox.eval("box.space.kv:replace{'n', ...}", i).data();
      assertThat(box.select(KV, "n").shown()).isEqualTo("[[n, " + i + "]]");
    }
    assertThat(
            follower.pipeline(
                IntStream.range(0, 20_000).mapToObj(_ -> List.of("GET", "n")).toList()))
        .allMatch(reply -> reply.asLong() == -29);
  }

  @Test
  void schemaRightsAndLibrariesFollow() {
    IprotoSocket admin = box(leaderNode);
    admin
        .eval(
            """
            box.schema.space.create('late', {id=602}):create_index('pk')
            box.space.late:insert{1}
            box.schema.user.create('ann', {password='secret'})
            """)
        .data();
    IprotoSocket ann = box(followerNode);
    assertThat(ann.logIn("ann", "secret").error()).isNull();
    assertThat(ann.select(602).code()).isEqualTo(42);
    admin.eval("box.schema.user.grant('ann', 'read', 'space', 'late')").data();
    assertThat(ann.select(602).shown()).isEqualTo("[[1]]");
    assertThat(box(followerNode).eval("return box.space.late:len()").shown()).isEqualTo("[1]");
    admin.eval("box.schema.user.drop('ann') box.space.late:drop()").data();
    assertThat(box(followerNode).logIn("ann", "secret").code()).isEqualTo(45);
    assertThat(box(followerNode).select(602).code()).isEqualTo(36);

    for (int version = 1; version <= 2; version++) {
      leader.call(
          "FUNCTION",
          "LOAD",
          "REPLACE",
          "#!lua name=lib\nredis.register_function{function_name='f', flags={'no-writes'},"
              + " callback=function() return "
              + version
              + " end}");
      assertThat(follower.query("FCALL", "f", 0).asLong()).isEqualTo(version);
    }
  }

  @Test
  void tablesOverKeysFollowAndBindANewLeader() {
    leader.call("HSET", "person:1", "age", 30);
    assertThat(
            leader
                .query(
                    "SQL", "CREATE TABLE people (id INT PRIMARY KEY, age INT) OVER KEYS 'person:*'")
                .isError())
        .isFalse();
    assertThat(leader.query("SQL", "CREATE INDEX by_age ON people (age)").isError()).isFalse();
    assertThat(
            leader
                .query(
                    "SQL",
                    "CREATE TABLE sessions (id INT PRIMARY KEY) OVER KEYS 'session:*' DATABASE 1")
                .isError())
        .isFalse();
    leader.call("HSET", "person:2", "age", 40);
    leader.call("HSET", "person:1", "other", "x");
    leader.call("RENAME", "person:1", "person:3");
    assertThat(
            box(followerNode).execute("SELECT id FROM people WHERE age > 0 ORDER BY age").shown())
        .isEqualTo("[[3], [2]]");
    RespClient local = redis(followerNode);
    local.call("SELECT", 1);
    assertThat(local.call("HSET", "session:1", "age", 1)).isEqualTo(":1\r\n");
    assertThat(box(followerNode).execute("SELECT id FROM sessions").shown()).isEqualTo("[[1]]");

    set.handOverTo(followerNode);
    assertThat(follower.call("HSET", "person:4", "age", "old")).contains("would not fit");
    follower.call("HSET", "person:4", "age", 50);
    assertThat(box(leaderNode).execute("SELECT max(age) FROM people").shown()).isEqualTo("[[50]]");

    assertThat(redis(leaderNode).call("SAVE")).isEqualTo("+OK\r\n");
    Santoku restarted = set.restart(leaderNode);
    ThreeNodes.awaitApplication(restarted);
    set.handOverTo(restarted);
    assertThat(redis(restarted).call("HSET", "person:4", "age", "old")).contains("would not fit");
  }

  @Test
  void watchingTrackingAndBlockingSeeTheLeadersWrites() {
    follower.call("WATCH", "watched");
    RespClient tracker = redis(followerNode).resp3();
    tracker.call("CLIENT", "TRACKING", "ON");
    tracker.call("GET", "watched");
    RespClient reader = redis(followerNode);
    reader.send("XREAD", "BLOCK", 0, "STREAMS", "log", 0);

    leader.call("SET", "watched", 1);
    leader.call("XADD", "log", "1-1", "f", "v");
    follower.call("MULTI");
    assertThat(follower.query("EXEC").isNull()).isTrue();
    assertThat(tracker.read().get(1).texts()).containsExactly("watched");
    assertThat(reader.read().wire()).contains("1-1");
  }

  @Test
  void aLongQuerySeesOneMomentWhileTheLeaderWrites() {
    IprotoSocket admin = box(leaderNode);
    admin
        .eval(
            """
            box.execute('CREATE TABLE accounts (id INT PRIMARY KEY, balance INT)')
            box.atomic(function() for id = 1, 200 do box.space.ACCOUNTS:insert{id, 10} end end)
            mover = require('fiber').create(function()
              for step = 1, 100000 do
                box.atomic(function()
                  local from = box.space.ACCOUNTS.index[0]:min()
                  box.space.ACCOUNTS:delete(from[1])
                  box.space.ACCOUNTS:insert{from[1] + 200, from[2] - 1}
                  box.space.ACCOUNTS:update(from[1] + 100, {{'+', 2, 1}})
                end)
                require('fiber').testcancel()
              end
            end)
            """)
        .data();
    IprotoSocket box = box(followerNode);
    for (int i = 0; i < 3; i++) {
      assertThat(box.execute("SELECT count(*), sum(b.balance) FROM accounts a, accounts b").shown())
          .isEqualTo("[[40000, 400000]]");
    }
    admin.eval("mover:cancel()").data();
  }

  @Test
  void aclUsersAreSharedAndOutliveARestart() {
    assertThat(follower.call("ACL", "SETUSER", "bob")).isEqualTo(READONLY);
    assertThat(follower.call("CONFIG", "SET", "requirepass", "x")).isEqualTo(READONLY);
    assertThat(leader.call("ACL", "SETUSER", "bob", "on", ">secret", "~bob:*", "+get", "(+set ~x)"))
        .isEqualTo("+OK\r\n");
    String listed = leader.call("ACL", "LIST");
    eventually(() -> assertThat(follower.call("ACL", "LIST")).isEqualTo(listed));
    assertThat(box(leaderNode).logIn("bob", "secret").error()).isNull();
    assertThat(box(followerNode).logIn("bob", "secret").error()).isNull();

    assertThat(leader.call("CONFIG", "SET", "requirepass", "word")).isEqualTo("+OK\r\n");
    Santoku restarted = set.restart(followerNode);
    ThreeNodes.awaitApplication(restarted);
    RespClient bob = redis(restarted);
    assertThat(bob.call("GET", "bob:1")).startsWith("-NOAUTH");
    assertThat(bob.call("AUTH", "bob", "secret")).isEqualTo("+OK\r\n");
    assertThat(bob.call("GET", "ann:1")).startsWith("-NOPERM");

    leader.call("CONFIG", "SET", "requirepass", "");
    assertThat(leader.call("ACL", "DELUSER", "bob")).isEqualTo(":1\r\n");
    assertThat(bob.readUntilClosed()).isEmpty();
    assertThat(redis(restarted).call("PING")).isEqualTo("+PONG\r\n");
  }

  @Test
  void messagesReachEveryNodeAfterTheWritesBeforeThem() {
    List<RespClient> subscribers = set.all().stream().map(node -> redis(node).resp3()).toList();
    for (RespClient subscriber : subscribers) {
      subscriber.call("SUBSCRIBE", "news", "__keyevent@0__:set");
      subscriber.read();
      subscriber.call("SSUBSCRIBE", "shard");
    }
    var commands = new ArrayList<List<?>>();
    for (int i = 0; i < 50; i++) {
      commands.add(List.of("SET", "story" + i, 1));
      commands.add(List.of("PUBLISH", "news", "story" + i));
    }
    leader.pipeline(commands);
    for (RespClient subscriber : subscribers) {
      var written = new ArrayList<String>();
      for (int published = 0; published < 50; ) {
        List<String> message = subscriber.read().texts();
        if (message.get(1).equals("news")) {
          assertThat(message.get(2)).isEqualTo("story" + published++).isIn(written);
        } else {
          written.add(message.get(2));
        }
      }
    }

    box(leaderNode)
        .eval("box.begin() redis.call('PUBLISH', 'news', 'undone') box.rollback()")
        .data();
    leader.call("PUBLISH", "news", "last");
    subscribers.forEach(
        each -> assertThat(each.read().texts()).containsExactly("message", "news", "last"));
    assertThat(follower.call("SPUBLISH", "shard", "hello")).isEqualTo(":1\r\n");
    subscribers.forEach(
        each -> assertThat(each.read().texts()).containsExactly("smessage", "shard", "hello"));
  }

  @Test
  void keyspaceEventsAreTheSameOnEveryNode() {
    leader.call("SELECT", 5);
    follower.call("PSUBSCRIBE", "__keyevent@5__:*");
    RespClient beside = redis(leaderNode);
    beside.call("PSUBSCRIBE", "__keyevent@5__:*");
    for (String line :
        List.of(
            "SET a 1 EX 100",
            "INCR a",
            "RENAME a b",
            "COPY b c",
            "RPUSH l x y",
            "LMOVE l m LEFT LEFT",
            "LPOP l",
            "HSET h f 1",
            "HDEL h f",
            "SADD s 1 2",
            "SUNIONSTORE u s",
            "SPOP s 2",
            "ZADD z 1 a",
            "ZPOPMIN z",
            "XADD x * f 1",
            "XGROUP CREATE x g 0",
            "XTRIM x MAXLEN 0",
            "DEL b x",
            "SET end 1")) {
      assertThat(leader.query((Object[]) line.split(" ")).isError()).isFalse();
    }
    assertThat(eventsUntilEnd(follower)).isEqualTo(eventsUntilEnd(beside));
  }

  @Test
  void aMinorityRefusesReadsAndLeavesWritesInDoubt() {
    IprotoSocket box = box(leaderNode);
    box.eval(
            """
            local fiber = require('fiber')
            outcome = nil
            fiber.create(function()
              local succeeded, failure
              repeat succeeded, failure = pcall(box.space.kv.replace, box.space.kv, {'doubt'}) until not succeeded
              outcome = failure.code
            end)
            """)
        .data();
    leader.call("SET", "kept", "v");
    List<Santoku> others = set.followers();
    others.forEach(Santoku::close);

    eventually(() -> assertThat(askAfresh(leaderNode, "GET", "kept")).startsWith("-MASTERDOWN"));
    RespClient alone = redis(leaderNode);
    assertThat(alone.call("PING")).isEqualTo("+PONG\r\n");
    assertThat(memcached(leaderNode).call("get kept"))
        .startsWith("SERVER_ERROR this node cannot reach");
    assertThat(box(leaderNode).select(KV).code()).isEqualTo(116);
    assertThat(alone.call("READONLY")).isEqualTo("+OK\r\n");
    assertThat(alone.query("GET", "kept").text()).isEqualTo("v");
    assertThat(alone.call("READWRITE")).isEqualTo("+OK\r\n");
    assertThat(alone.call("GET", "kept")).startsWith("-MASTERDOWN");
    alone.call("CONFIG", "SET", "raft-stale-reads", "yes");
    assertThat(memcached(leaderNode).call("get kept")).isEqualTo("VALUE kept 0 1");
    IprotoSocket stale = box(leaderNode);
    eventually(() -> assertThat(stale.eval("return outcome").shown()).isEqualTo("[216]"));
    alone.call("CONFIG", "SET", "raft-stale-reads", "no");

    others.stream().map(set::restart).toList().forEach(ThreeNodes::awaitApplication);
  }

  private static List<String> eventsUntilEnd(RespClient subscriber) {
    var events = new ArrayList<String>();
    while (!events.contains("__keyevent@5__:set end")) {
      List<String> message = subscriber.read().texts();
      events.add(message.get(2) + " " + message.get(3));
    }
    return events;
  }

  private static String askAfresh(Santoku node, Object... command) {
    try (var client = RespClient.connect(node.port())) {
      return client.call(command);
    } catch (UncheckedIOException closed) {
      return closed.toString();
    }
  }

  private RespClient redis(Santoku node) {
    return kept(RespClient.connect(node.port()));
  }

  private MemcachedSocket memcached(Santoku node) {
    return kept(new MemcachedSocket(node.memcachedPort()));
  }

  private IprotoSocket box(Santoku node) {
    return kept(new IprotoSocket(node.tarantoolPort()));
  }

  private <T extends AutoCloseable> T kept(T connection) {
    connections.add(connection);
    return connection;
  }
}
