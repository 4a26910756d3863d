package io.santoku.wire.access;

import static io.santoku.wire.access.DataRoute.Target.KEYS;
import static io.santoku.wire.access.DataRoute.Target.SPACES;
import static io.santoku.wire.access.DataRoute.changes;
import static io.santoku.wire.access.DataRoute.reads;
import static io.santoku.wire.access.Vault.KEY;
import static io.santoku.wire.access.Vault.OWN_KEY;
import static io.santoku.wire.access.Vault.ROW;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/// Those of the console's API that show or change data, but for SQL.
final class ConsoleRoutes {
  private ConsoleRoutes() {}

  static Stream<DataRoute> all() {
    return Stream.of(
        reads(KEYS, "The console reads a key", post("/api/keys/read", "key", KEY)),
        reads(KEYS, "The console runs GET", post("/api/commands", "lines", List.of("GET " + KEY))),
        reads(
            KEYS,
            "The console samples a table over keys",
            post("/api/spaces/sample", "name", "CARDS")),
        reads(SPACES, "The console samples a table", post("/api/spaces/sample", "name", "SAFE"))
            .filtered(),
        reads(SPACES, "The console defines a view", post("/api/spaces/definition", "name", "MOTTO"))
            .filtered(),
        changes(
            KEYS,
            "The console creates a key",
            post(
                "/api/keys/create",
                "key",
                KEY + ":new",
                "item",
                Map.of("type", "string", "value", ""))),
        changes(
            KEYS,
            "The console edits a key",
            post(
                "/api/keys/edit",
                "key",
                ROW,
                "edit",
                Map.of("type", "delete-field", "field", "v"))),
        changes(
            KEYS,
            "The console renames a key",
            post("/api/keys/rename", "key", KEY, "newKey", OWN_KEY + ":new")),
        changes(
            KEYS,
            "The console gives a TTL",
            post("/api/keys/expire", "key", KEY, "ttlMillis", 3_600_000)),
        changes(KEYS, "The console deletes a key", post("/api/keys/delete", "key", KEY)));
  }

  private static Function<Visit, String> post(String path, Object... namesAndValues) {
    return visit -> visit.console(path, namesAndValues);
  }
}
