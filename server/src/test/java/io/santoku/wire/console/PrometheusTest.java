package io.santoku.wire.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.RealRedis;
import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.cluster.LocalCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

/// Holds the metrics against Prometheus's rules, the dashboard and the manual.
class PrometheusTest {
  private static final JsonMapper JSON = new JsonMapper();
  private static final Path DASHBOARD = Path.of("../examples/grafana-dashboard.json");
  private static final Path MANUAL = Path.of("../docs/monitoring.md");

  @TempDir static Path directory;

  /// A cluster's node has every metric that there is.
  private static Metrics ofNode;

  @BeforeAll
  static void scrapeANode() {
    var api = new ApiClient(ServerUnderTest.freePort());
    try (var cluster =
        LocalCluster.start(directory, 1, 1, "cluster-copies 1", "http-port " + api.port())) {
      cluster.query(0, "CLUSTER", "INFO"); // A subcommand's label has a bar in it.
      ofNode = Metrics.scrape(api);
    }
  }

  @Test
  void theDashboardNamesOnlyMetricsThatExist() throws IOException {
    List<String> named =
        Pattern.compile("(santoku|process|jvm)_\\w+")
            .matcher(Files.readString(DASHBOARD))
            .results()
            .map(MatchResult::group)
            .toList();

    assertThat(named).isNotEmpty().isSubsetOf(ofNode.names());
  }

  @Test
  void theManualListsEveryMetric() throws IOException {
    assertThat(Files.readString(MANUAL))
        .contains(
            ofNode.names().stream()
                .filter(name -> name.startsWith("santoku_"))
                .map(name -> "`" + name.replaceAll("^santoku_|_(bucket|count|sum)$", "") + "`")
                .toList());
  }

  @Test
  @Tag("peers")
  void promtoolAcceptsTheMetrics() throws Exception {
    try (var single = ConsoleUnderTest.start()) {
      assertThat(check("metrics", Metrics.scrape(single.api()).text())).isEmpty();
    }
    assertThat(check("metrics", ofNode.text())).isEmpty();
  }

  @Test
  @Tag("peers")
  void promtoolParsesTheDashboardsQueries() throws Exception {
    List<Map<String, String>> rules =
        JSON.readTree(DASHBOARD).findValuesAsString("expr").stream()
            .map(query -> Map.of("record", "a", "expr", query.replace("$__rate_interval", "1m")))
            .toList();
    Path file = directory.resolve("rules.yaml");
    JSON.writeValue(file, Map.of("groups", List.of(Map.of("name", "all", "rules", rules))));

    assertThat(check("rules --lint=none " + file, "")).contains(rules.size() + " rules found");
  }

  /// What `promtool check` prints, if it succeeds.
  private static String check(String subject, String input) throws Exception {
    Path promtool = RealRedis.home("promtool").resolve("bin/promtool");
    assertThat(promtool).as("what scripts/install-peers installs").isExecutable();
    var command = new ProcessBuilder(promtool.toString(), "check").redirectErrorStream(true);
    command.command().addAll(List.of(subject.split(" ", 3)));
    command.redirectInput(Files.writeString(directory.resolve("input"), input).toFile());
    Process process = command.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
