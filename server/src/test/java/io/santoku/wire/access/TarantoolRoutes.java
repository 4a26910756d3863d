package io.santoku.wire.access;

import static io.santoku.wire.access.DataRoute.Target.KEYS;
import static io.santoku.wire.access.DataRoute.Target.SPACES;
import static io.santoku.wire.access.DataRoute.changes;
import static io.santoku.wire.access.DataRoute.copies;
import static io.santoku.wire.access.DataRoute.reads;
import static io.santoku.wire.access.Vault.KEY;
import static io.santoku.wire.access.Vault.SAFE_ID;

import io.santoku.engine.space.SystemSpaces;
import io.santoku.wire.tarantool.IprotoSocket;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/// Data requests, system spaces, and Lua with its Redis commands.
final class TarantoolRoutes {
  private static final int CARDS_ID = SAFE_ID + 2;
  private static final List<List<Object>> ASSIGNMENT = List.of(List.of("=", 1, "changed"));
  private static final String GET = "redis.call('GET', '" + KEY + "')";

  private TarantoolRoutes() {}

  static Stream<DataRoute> all() {
    return Stream.of(
            requests(SPACES, "a space", SAFE_ID, "s"),
            requests(KEYS, "a table over keys", CARDS_ID, "{s}"),
            systemSpaces(),
            procedures(),
            code())
        .flatMap(routes -> routes)
        .map(route ->
            new DataRoute(
                "Tarantool " + route.name(),
                route.target(),
                route.effect(),
                route.traits(),
                route.attempt()));
  }

  private static Stream<DataRoute> requests(
      DataRoute.Target target, String of, int space, String id) {
    List<String> key = List.of(id);
    return Stream.of(
        reads(
            target,
            "SELECT by key from " + of,
            visit -> visit.tarantool(client -> client.select(space, id))),
        reads(target, "SELECT of all from " + of, selectAll(space)),
        copies(
            target, "DELETE from " + of, ask(IprotoSocket.DELETE, Map.of(0x10, space, 0x20, key))),
        copies(
            target,
            "UPDATE of nothing in " + of,
            ask(IprotoSocket.UPDATE, Map.of(0x10, space, 0x20, key, 0x21, List.of()))),
        changes(
            target,
            "INSERT into " + of,
            ask(IprotoSocket.INSERT, IprotoSocket.storing(space, "{s}new", ""))),
        changes(
            target,
            "REPLACE in " + of,
            ask(IprotoSocket.REPLACE, IprotoSocket.storing(space, id, ""))),
        changes(
            target,
            "UPSERT in " + of,
            ask(
                IprotoSocket.UPSERT,
                Map.of(0x10, space, 0x21, List.of(id, ""), 0x28, ASSIGNMENT))));
  }

  /// The secret is in the text of a view, and is the name of a role.
  private static Stream<DataRoute> systemSpaces() {
    return Stream.of(
        reads(SPACES, "_space", selectAll(SystemSpaces.SPACE)),
        reads(SPACES, "_vspace", selectAll(SystemSpaces.SPACE + 1)).filtered(),
        reads(SPACES, "_user", selectAll(SystemSpaces.USER)),
        reads(SPACES, "_vuser", selectAll(SystemSpaces.USER + 1)).filtered(),
        copies(
            SPACES,
            "a grant to oneself",
            eval(
                """
                box.space._priv:insert{box.session.uid(), box.session.uid(), 'space', box.space.SAFE.id, 1}
                local tuple = box.space.SAFE:get('s')
                box.space._priv:delete{box.session.uid(), 'space', box.space.SAFE.id}
                return tuple\
                """)),
        copies(
            KEYS,
            "a new table over keys",
            eval(
                """
                assert(box.execute('DROP TABLE IF EXISTS spy'))
                assert(box.execute([[CREATE TABLE spy (id STRING PRIMARY KEY, v STRING) OVER KEYS 'secret:note:*']]))
                local rows = box.space.SPY:select()
                assert(box.execute('DROP TABLE spy'))
                return rows\
                """)));
  }

  private static Stream<DataRoute> procedures() {
    return Stream.of(
        reads(KEYS, "CALL of redis.call", call("redis.call", "GET", KEY)),
        reads(KEYS, "a procedure reads a key", call("command", "GET", KEY)),
        reads(KEYS, "a setuid procedure reads a key", call("command_as_admin", "GET", KEY)),
        reads(KEYS, "a procedure reads a row over a key", call("read", "CARDS", "{s}")),
        reads(SPACES, "CALL of a space's method", call("box.space.SAFE:select")),
        reads(SPACES, "a procedure reads a tuple", call("read", "SAFE", "s")),
        reads(
            SPACES,
            "CALL_16",
            ask(IprotoSocket.CALL_16, Map.of(0x22, "read", 0x21, List.of("SAFE", "s")))),
        changes(KEYS, "a procedure writes a key", call("command", "SET", KEY, "")),
        changes(SPACES, "a procedure writes a tuple", call("write", "SAFE", "s", "")));
  }

  /// Only a cluster has these.
  static Stream<DataRoute> toShards() {
    return Stream.of(
        reads(KEYS, "cluster.call", call("cluster.call", KEY, "command", List.of("GET", KEY))),
        reads(
            SPACES,
            "cluster.map_reduce",
            call("cluster.map_reduce", "box.space.SAFE:select", List.of())),
        reads(
            KEYS,
            "cluster.call from Lua",
            eval("return cluster.call('s', 'read', {'CARDS', '{s}'})")));
  }

  private static Stream<DataRoute> code() {
    return Stream.of(
        reads(KEYS, "EVAL reads a key", eval("return " + GET)),
        reads(
            KEYS,
            "EVAL reads a key as admin",
            eval("return box.session.su('admin', function() return " + GET + " end)")),
        reads(
            KEYS,
            "EVAL reads a row as the owner",
            eval("return box.session.su('owner', read, 'CARDS', '{s}')")),
        reads(
            KEYS,
            "a new fiber reads a key",
            eval(
                """
                local fiber = require('fiber')
                local reader = fiber.new(function() return %s end)
                reader:set_joinable(true)
                return reader:join()\
                """
                    .formatted(GET))),
        reads(SPACES, "EVAL walks a space", eval("return box.space.SAFE:pairs():totable()")),
        reads(
            SPACES,
            "EVAL reads a tuple as admin",
            eval("return box.session.su('admin', read, 'SAFE', 's')")),
        changes(KEYS, "EVAL writes a key", eval("redis.call('DEL', '" + KEY + "')")),
        changes(KEYS, "EVAL deletes a row over a key", eval("box.space.CARDS:delete('{s}')")),
        changes(SPACES, "EVAL truncates", eval("box.space.SAFE:truncate()")));
  }

  private static Function<Visit, String> selectAll(int space) {
    return visit -> visit.tarantool(client -> client.select(space));
  }

  private static Function<Visit, String> ask(int type, Map<Integer, ?> body) {
    return visit -> visit.tarantool(client -> client.ask(type, body));
  }

  private static Function<Visit, String> call(String function, Object... arguments) {
    return visit -> visit.tarantool(client -> client.call(function, arguments));
  }

  private static Function<Visit, String> eval(String source) {
    return visit -> visit.tarantool(client -> client.eval(source));
  }
}
