package io.santoku.wire.console;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.server.Main;
import io.santoku.wire.JavaProcess;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The heap is also the database's, so no request may fill it.
class SmallHeapTest {
  private static final String TWO_MILLION_ITEMS =
      "EVAL 'local row, all = {}, {} for i = 1, 1400 do row[i] = 1 all[i] = row end return all' 0";
  private static final String TOO_LARGE = "The request needs more memory than the console has";

  @Test
  void requestsThatWouldFillItAreRefusedAndGiveTheirMemoryBack(@TempDir Path home)
      throws IOException {
    var api = new ApiClient(ServerUnderTest.freePort());
    String[] settings = {"--port", "" + ServerUnderTest.freePort(), "--http-port", "" + api.port()};
    try (var server = new JavaProcess(home, List.of("-Xmx128m"), Main.class, settings)) {
      server.awaitReady();

      run(api, "SETRANGE big 7000000 x");

      assertThat(run(api, TWO_MILLION_ITEMS)).contains(TOO_LARGE);
      assertThat(api.post("/api/sql", "text", "SELECT " + "1,".repeat(1_000_000)).error())
          .isEqualTo("413 " + TOO_LARGE + ". Nothing has run");
      try (var clients = Executors.newVirtualThreadPerTaskExecutor()) {
        for (int i = 0; i < 40; i++) {
          clients.execute(() -> api.post("/api/commands", "lines", List.of("GET big")));
          clients.execute(
              () -> api.post("/api/login", "user", "", "password", "x".repeat(2_000_000)));
        }
      }

      eventually(() -> assertThat(run(api, "GET big")).startsWith("\"\\x00"));
      assertThat(server.output().toString()).doesNotContain("OutOf", "ERROR");
    }
  }

  private static String run(ApiClient api, String line) {
    return api.post("/api/commands", "lines", List.of(line)).ok().at("/replies/0/text").asString();
  }
}
