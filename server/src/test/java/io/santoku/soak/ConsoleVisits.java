package io.santoku.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.console.ApiClient;
import java.util.List;
import java.util.Random;

/// Logs in to the console, seldom out, and asks for what its pages and Prometheus do.
record ConsoleVisits(Doors doors) implements Actor {
  private static final List<String> PAGES =
      List.of(
          "/",
          "/metrics",
          "/api/overview",
          "/api/spaces",
          "/api/slow-log",
          "/api/snapshots",
          "/api/hottest-keys");

  @Override
  public void act(Random random) {
    ApiClient stranger = doors.console();
    String token =
        stranger
            .post("/api/login", "user", "default", "password", "")
            .ok()
            .path("token")
            .asString();
    ApiClient api = stranger.with("Authorization", "Bearer " + token);
    for (String page : PAGES) {
      ApiClient.Reply reply = api.get(page);
      assertThat(reply.status()).as("%s: %s", page, reply.body()).isEqualTo(200);
    }
    // On a busy machine, an event loop may be late.
    assertThat(api.get("/health").status()).isIn(200, 503);
    String name = Actor.newName(random);
    api.post("/api/keys/find", "database", Stage.CACHE_DATABASE).ok();
    api.post("/api/keys/read", "database", Stage.LEDGER_DATABASE, "key", "recent").ok();
    api.post("/api/biggest-keys", "database", Stage.CACHE_DATABASE, "cursor", "0", "count", 100)
        .ok();
    api.post("/api/clients").ok();
    api.post("/api/sql", "text", "SELECT '" + name + "'").ok();
    api.post("/api/commands", "lines", List.of("MULTI", "GET " + name, "EXEC")).ok();
    assertThat(api.get("/api/" + name).status()).isEqualTo(404);
    if (random.nextInt(10) == 0) {
      // The last count may still be running.
      assertThat(api.post("/api/hottest-keys/start", "seconds", 1).status()).isIn(200, 409);
      api.post("/api/logout").ok();
    }
  }
}
