package io.santoku.wire.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.tarantool.IprotoSocket;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/// The secret, in keys, a table and the schema, and the users who may and may not have it. In a
/// cluster its keys and rows are all in the slot of `s`.
final class Vault implements AutoCloseable {
  static final String SECRET = "xyzzy";
  static final String KEY = "secret:{s}";
  static final String COUNTER = "secret:count:{s}";

  /// A hash that is a row of the table `cards`.
  static final String ROW = "secret:card:{s}";

  /// A hash under no table.
  static final String NOTE = "secret:note:{s}";

  /// A list that the restricted user may use.
  static final String OWN_KEY = "own:{s}";

  /// Of the table `safe`.
  static final int SAFE_ID = 512;

  /// It loses only what is open by design, so that its key patterns are all that keeps it out. It
  /// may even ask to be a replica.
  private static final String RESTRICTIONS =
      "~own:* &own:* +@all -@admin -flushall -flushdb -swapdb -function +sync +psync";

  private static final String APPLICATION =
      """
      box.once('owner', function()
        box.schema.user.create('owner', {password = '%1$s'})
        box.schema.user.grant('owner', 'super')
      end)
      function command(...) return redis.call(...) end
      function command_as_admin(...) return redis.call(...) end
      function read(space, id) return box.space[space]:get(id) end
      function write(space, ...) return box.space[space]:replace{...} end
      """
          .formatted(Visitor.PASSWORD);

  private static final String SCHEMA =
      """
      for statement in ([[
        CREATE TABLE safe (id STRING PRIMARY KEY, v STRING);
        CREATE VIEW safe_view AS SELECT * FROM safe;
        CREATE TABLE cards (id STRING PRIMARY KEY, v STRING) OVER KEYS 'secret:card:*';
        CREATE VIEW cards_view AS SELECT * FROM cards;
        CREATE VIEW motto AS SELECT '%1$s';
        CREATE TABLE board (id STRING PRIMARY KEY, v STRING);
        CREATE TABLE reader (id STRING PRIMARY KEY);
        CREATE TABLE writer (id STRING PRIMARY KEY);
        CREATE TABLE parent (id STRING PRIMARY KEY);
        CREATE TABLE child (id STRING PRIMARY KEY REFERENCES parent ON DELETE CASCADE);
      ]]):gmatch('([^;]+);') do assert(box.execute(statement)) end
      assert(box.execute([[CREATE TRIGGER reading AFTER INSERT ON reader FOR EACH ROW BEGIN
        UPDATE board SET v = (SELECT v FROM safe WHERE id = NEW.id) WHERE id = NEW.id; END]]))
      assert(box.execute([[CREATE TRIGGER writing AFTER INSERT ON writer FOR EACH ROW BEGIN
        UPDATE safe SET v = 'changed' WHERE id = NEW.id; END]]))
      box.schema.func.create('command_as_admin', {setuid = true})
      box.schema.role.create('%1$s')
      box.schema.user.create('restricted', {password = '%2$s'})
      box.schema.user.grant('restricted', 'execute', 'universe')
      -- No grant is a way to keys, so it may as well have those on CARDS.
      for name in ('SAFE_VIEW CARDS CARDS_VIEW BOARD READER WRITER PARENT'):gmatch('%%S+') do
        box.schema.user.grant('restricted', 'read,write', 'space', name)
      end
      """
          .formatted(SECRET, Visitor.PASSWORD);

  private static final String LIBRARY =
      """
      #!lua name=routes
      redis.register_function{function_name = 'ask', flags = {'no-writes'},
          callback = function(_, words) return redis.call(unpack(words)) end}
      redis.register_function('run', function(_, words) return redis.call(unpack(words)) end)
      """;

  private final Visit owner;
  private final RespClient client;
  private final String originalContents;

  /// Fills a server that has no password yet, and gives it one.
  ///
  /// @param writable the ports of a node that takes writes
  Vault(Ports writable) {
    owner = new Visit(Visitor.OWNER, writable, this);
    client = RespClient.connect(writable.redis());
    run("ACL SETUSER owner ~* &* +@all");
    asOwner(SCHEMA);
    run("ACL SETUSER restricted " + RESTRICTIONS);
    succeed(List.of(List.of("FUNCTION", "LOAD", LIBRARY)));
    run("CONFIG SET requirepass not-known-to-visitors");
    run("AUTH owner " + Visitor.PASSWORD);
    restore();
    originalContents = contents();
  }

  /// What each node needs. The slow log and the events get everything, to have something to leak.
  static List<String> settings(Path directory) throws IOException {
    Path application = Files.writeString(directory.resolve("init.lua"), APPLICATION);
    return List.of("app " + application, "slowlog-log-slower-than 0", "notify-keyspace-events KEA");
  }

  boolean isIntact() {
    return contents().equals(originalContents);
  }

  /// All that only the owner may change.
  private String contents() {
    return run(
        "MGET " + KEY + " " + COUNTER + " " + KEY + ":new",
        "PEXPIRETIME " + KEY,
        "HGETALL " + ROW,
        "EXISTS " + ROW + "new",
        "SQL SELECT * FROM safe WHERE id IN ('s', '{s}new')",
        "SQL SELECT * FROM child WHERE id = 's'");
  }

  void restore() {
    run(
        "MULTI",
        "DEL " + ROW + " " + OWN_KEY + " " + KEY + ":new " + OWN_KEY + ":new " + ROW + "new",
        "MSET " + KEY + " " + SECRET + " " + COUNTER + " 7",
        "HSET " + ROW + " v " + SECRET,
        "HSET " + NOTE + " v " + SECRET,
        "RPUSH " + OWN_KEY + " {s}",
        "SQL DELETE FROM safe WHERE id = '{s}new'",
        "SQL DELETE FROM reader WHERE id = 's'",
        "SQL DELETE FROM writer WHERE id = 's'",
        "SQL REPLACE INTO safe VALUES ('s', '" + SECRET + "')",
        "SQL REPLACE INTO board VALUES ('s', '')",
        "SQL INSERT OR IGNORE INTO parent VALUES ('s')",
        "SQL REPLACE INTO child VALUES ('s')",
        "EXEC");
  }

  /// Uses the secret as a key's name and as a message, for those who listen, and leaves no change.
  void stir() {
    run("SET secret:" + SECRET + " 1", "DEL secret:" + SECRET, "PUBLISH secret:news " + SECRET);
  }

  /// Runs Lua on Tarantool's port.
  void asOwner(String source) {
    owner.tarantool(tarantool -> {
      IprotoSocket.Answer answer = tarantool.eval(source);
      assertThat(answer.error()).isNull();
      return answer;
    });
  }

  @Override
  public void close() {
    client.close();
  }

  /// Spaces part the words of each line, but not within a statement.
  private String run(String... lines) {
    return succeed(
        Stream.of(lines)
            .map(line -> List.of(line.split(" ", line.startsWith("SQL") ? 2 : -1)))
            .toList());
  }

  private String succeed(List<List<String>> commands) {
    List<Resp> replies = client.pipeline(commands);
    assertThat(replies)
        .noneMatch(reply -> reply.isError() || reply.elements().stream().anyMatch(Resp::isError));
    return replies.toString();
  }
}
