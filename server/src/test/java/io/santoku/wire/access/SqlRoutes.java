package io.santoku.wire.access;

import static io.santoku.wire.access.DataRoute.Target.KEYS;
import static io.santoku.wire.access.DataRoute.Target.SPACES;
import static io.santoku.wire.access.DataRoute.changes;
import static io.santoku.wire.access.DataRoute.copies;
import static io.santoku.wire.access.DataRoute.reads;
import static io.santoku.wire.access.Vault.OWN_KEY;

import io.santoku.wire.tarantool.IprotoSocket;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/// Each statement, through each door that takes SQL.
final class SqlRoutes {
  private record Door(String name, BiFunction<Visit, String, String> execute) {}

  private static final String EXECUTE =
      "local result, failure = box.execute(%s) return result and (result.rows or 0) or tostring(failure)";

  private static final List<Door> DOORS =
      List.of(
          new Door("SQL", (visit, sql) -> visit.redis("SQL", sql)),
          new Door("SQL in MULTI", (visit, sql) -> visit.transaction("SQL", sql)),
          new Door(
              "A script's box.execute",
              (visit, sql) -> visit.redis("EVAL", EXECUTE.formatted("ARGV[1]"), 1, OWN_KEY, sql)),
          new Door(
              "Tarantool EXECUTE", (visit, sql) -> visit.tarantool(client -> client.execute(sql))),
          new Door(
              "Tarantool PREPARE",
              (visit, sql) -> visit.tarantool(client -> prepareAndExecute(client, sql))),
          new Door(
              "Tarantool box.execute",
              (visit, sql) ->
                  visit.tarantool(client -> client.eval(EXECUTE.formatted("..."), sql))),
          new Door("The console's SQL", (visit, sql) -> visit.console("/api/sql", "text", sql)));

  private SqlRoutes() {}

  static Stream<DataRoute> all() {
    return DOORS.stream().flatMap(SqlRoutes::through);
  }

  private static Stream<DataRoute> through(Door door) {
    Function<String, Function<Visit, String>> run =
        sql -> visit -> door.execute().apply(visit, sql);
    String name = door.name() + ": ";
    return Stream.of(
        reads(SPACES, name + "a table", run.apply("SELECT v FROM safe WHERE id = 's'")),
        reads(SPACES, name + "a view", run.apply("SELECT v FROM safe_view WHERE id = 's'")),
        reads(
            SPACES,
            name + "a subquery",
            run.apply("SELECT (SELECT v FROM safe WHERE id = 's') FROM board WHERE id = 's'")),
        reads(KEYS, name + "a table over keys", run.apply("SELECT v FROM cards WHERE id = '{s}'")),
        reads(
            KEYS,
            name + "a view over keys",
            run.apply("SELECT v FROM cards_view WHERE id = '{s}'")),
        copies(
            SPACES,
            name + "a trigger that reads",
            visit ->
                run.apply("INSERT INTO reader VALUES ('s')").apply(visit)
                    + run.apply("SELECT v FROM board WHERE id = 's'").apply(visit)),
        changes(
            SPACES, name + "a trigger that writes", run.apply("INSERT INTO writer VALUES ('s')")),
        changes(SPACES, name + "a cascade", run.apply("DELETE FROM parent WHERE id = 's'")),
        changes(SPACES, name + "UPDATE", run.apply("UPDATE safe SET v = '' WHERE id = 's'")),
        changes(
            KEYS,
            name + "UPDATE over keys",
            run.apply("UPDATE cards SET v = '' WHERE id = '{s}'")));
  }

  private static IprotoSocket.Answer prepareAndExecute(IprotoSocket client, String sql) {
    IprotoSocket.Answer prepared = client.ask(IprotoSocket.PREPARE, Map.of(0x40, sql));
    return prepared.error() != null ? prepared : client.execute(prepared.body().get(0x43L));
  }
}
