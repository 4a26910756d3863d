package io.santoku.wire.console;

import static io.santoku.wire.Eventually.eventually;
import static io.santoku.wire.console.CommandApiTest.run;
import static io.santoku.wire.console.SqlApiTest.show;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.cluster.LocalCluster;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class SqlAndCommandsInAClusterTest {
  @Test
  void bothSeeEveryShard(@TempDir Path home) {
    int port = ServerUnderTest.freePort();
    try (var cluster =
        LocalCluster.start(home, 1, 2, "http-port " + port, "app " + SampleSpaces.APPLICATION)) {
      var api = new ApiClient(port);
      eventually(() ->
          assertThat(api.post("/api/spaces/sample", "name", "people").body())
              .contains("\"rowCount\":120"));
      String keys = cluster.keyIn(0) + " " + cluster.keyIn(1);
      assertThat(
              run(
                  api,
                  "SET " + keys,
                  "EXISTS " + keys,
                  "CLUSTER KEYSLOT a",
                  "MULTI",
                  "INCR n",
                  "EXEC"))
          .containsExactly(
              "OK", "(integer) 1", "(integer) 15495", "OK", "QUEUED", "1) (integer) 1");

      String script =
          """
          SELECT "id" FROM "people" ORDER BY 1 DESC LIMIT 1000000;
          START TRANSACTION; DELETE FROM "people" WHERE "id" = 1; COMMIT\
          """;
      JsonNode results = api.post("/api/sql", "text", script, "maxRows", 3).ok().get("results");
      assertThat(show(results.get(0))).isEqualTo("120; 119; 118; cut");
      assertThat(results.at("/2/changedRows").asInt()).isOne();
      assertThat(api.post("/api/spaces/sample", "name", "people").ok().get("rowCount").asInt())
          .isEqualTo(119);
      assertThat(api.post("/api/spaces/sample", "name", "bare").error())
          .startsWith("409 In a cluster, only a space with a format");
    }
  }
}
