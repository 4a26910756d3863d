package io.santoku.wire.console;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Set;

/// One answer of `/metrics`.
public record Metrics(String text) {
  public static Metrics scrape(ApiClient api) {
    ApiClient.Reply reply = api.get("/metrics");
    assertThat(reply.status()).as(reply.body()).isEqualTo(200);
    return new Metrics(reply.body());
  }

  /// The series is a name without `santoku_`, and any labels, in single quotes.
  double value(String series) {
    String written = "santoku_" + series.replace('\'', '"');
    assertThat(values()).containsKey(written);
    return values().get(written);
  }

  Set<String> names() {
    return values().keySet().stream().map(series -> series.split("\\{", 2)[0]).collect(toSet());
  }

  public Map<String, Double> values() {
    return text.lines()
        .filter(line -> !line.startsWith("#"))
        .collect(
            toMap(
                line -> line.substring(0, line.lastIndexOf(' ')),
                line -> Double.valueOf(line.substring(line.lastIndexOf(' ')))));
  }
}
