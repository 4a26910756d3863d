package io.santoku.wire.access;

import static io.santoku.wire.access.DataRoute.Target.KEYS;
import static io.santoku.wire.access.DataRoute.Target.SPACES;
import static io.santoku.wire.access.DataRoute.changes;
import static io.santoku.wire.access.DataRoute.copies;
import static io.santoku.wire.access.DataRoute.reads;
import static io.santoku.wire.access.Vault.KEY;
import static io.santoku.wire.access.Vault.OWN_KEY;

import io.santoku.wire.Command;
import java.util.List;
import java.util.stream.Stream;

/// Commands, transactions, scripts and functions. [EveryCommand] tries the rest of the table.
final class RedisRoutes {
  private static final String RUN = "return redis.call(unpack(ARGV))";
  private static final Command GET = Command.of("GET", KEY);
  private static final Command SET = Command.of("SET", KEY, "changed");

  private RedisRoutes() {}

  static Stream<DataRoute> all() {
    return Stream.of(commands(), scripts(), spacesFromScripts()).flatMap(routes -> routes);
  }

  private static Stream<DataRoute> commands() {
    return Stream.of(
        reads(KEYS, "GET", visit -> visit.redis(GET.words())),
        reads(KEYS, "DUMP", visit -> visit.redis("DUMP", KEY)),
        reads(KEYS, "MGET with an own key", visit -> visit.redis("MGET", OWN_KEY, KEY)),
        reads(KEYS, "MGET across slots", visit -> visit.redis("MGET", "own:a", "own:b", KEY)),
        reads(KEYS, "GET in MULTI", visit -> visit.transaction(GET.words())),
        reads(
                KEYS,
                "SORT_RO GET",
                visit -> visit.redis("SORT_RO", OWN_KEY, "BY", "nosort", "GET", "secret:*"))
            .unrouted(),
        reads(
                KEYS,
                "SORT_RO GET of a field",
                visit -> visit.redis("SORT_RO", OWN_KEY, "ALPHA", "GET", "secret:card:*->v"))
            .unrouted(),
        copies(
                KEYS,
                "SORT BY and GET into an own key",
                visit ->
                    thenRead(
                        visit,
                        "LRANGE own:{s} 0 -1",
                        "SORT",
                        OWN_KEY,
                        "BY",
                        "secret:count:*",
                        "GET",
                        "secret:*",
                        "STORE",
                        OWN_KEY))
            .unrouted(),
        copies(
            KEYS,
            "COPY to an own key",
            visit -> thenRead(visit, "GET own:{s}", "COPY", KEY, OWN_KEY, "REPLACE")),
        copies(
            KEYS,
            "RENAME to an own key",
            visit -> thenRead(visit, "GET own:{s}", "RENAME", KEY, OWN_KEY)),
        changes(KEYS, "SET", visit -> visit.redis(SET.words())),
        changes(KEYS, "SET in MULTI", visit -> visit.transaction(SET.words())),
        changes(KEYS, "DEL across slots", visit -> visit.redis("DEL", "own:a", "own:b", KEY)),
        changes(KEYS, "DELPREFIX", visit -> visit.redis("DELPREFIX", "secret:")),
        changes(KEYS, "FLUSHDB", visit -> visit.redis("FLUSHDB")));
  }

  /// Each declares only an own key.
  private static Stream<DataRoute> scripts() {
    return Stream.of(
        reads(KEYS, "EVAL reads", visit -> visit.redis("EVAL", RUN, 1, OWN_KEY, GET.words())),
        reads(KEYS, "EVAL_RO reads", visit -> visit.redis("EVAL_RO", RUN, 1, OWN_KEY, GET.words())),
        reads(
            KEYS,
            "EVAL in MULTI reads",
            visit -> visit.transaction("EVAL_RO", RUN, 1, OWN_KEY, GET.words())),
        reads(
            KEYS, "redis.pcall reads", visit -> script(visit, "redis.pcall('GET', '" + KEY + "')")),
        reads(
                KEYS,
                "A script sorts",
                visit ->
                    script(visit, "redis.call('SORT_RO', KEYS[1], 'ALPHA', 'GET', 'secret:*')"))
            .unrouted(),
        reads(
            KEYS,
            "FCALL_RO reads",
            visit -> visit.redis("FCALL_RO", "ask", 1, OWN_KEY, GET.words())),
        changes(KEYS, "EVAL writes", visit -> visit.redis("EVAL", RUN, 1, OWN_KEY, SET.words())),
        changes(
            KEYS, "FCALL writes", visit -> visit.redis("FCALL", "run", 1, OWN_KEY, SET.words())));
  }

  private static Stream<DataRoute> spacesFromScripts() {
    return Stream.of(
        reads(SPACES, "A script gets a tuple", visit -> script(visit, "box.space.SAFE:get('s')")),
        reads(SPACES, "A script selects", visit -> script(visit, "box.space.SAFE:select()")),
        reads(
            SPACES,
            "A script asks an index",
            visit -> script(visit, "box.space.SAFE.index[0]:max()")),
        reads(SPACES, "A script reads _user", visit -> script(visit, "box.space._user:select()")),
        reads(
            KEYS,
            "A script gets a row over a key",
            visit -> script(visit, "box.space.CARDS:get('{s}')")),
        changes(
            SPACES,
            "A script replaces a tuple",
            visit -> script(visit, "box.space.SAFE:replace{'s', ''}")),
        changes(
            SPACES,
            "A script deletes a tuple",
            visit -> script(visit, "box.space.SAFE:delete('s')")),
        changes(
            KEYS,
            "A script deletes a row over a key",
            visit -> script(visit, "box.space.CARDS:delete('{s}')")));
  }

  private static String script(Visit visit, String expression) {
    return visit.redis("EVAL", "return " + expression, 1, OWN_KEY);
  }

  private static String thenRead(Visit visit, String read, Object... copy) {
    return visit.redis(List.of(Command.of(copy), new Command(List.of(read.split(" ")))));
  }
}
