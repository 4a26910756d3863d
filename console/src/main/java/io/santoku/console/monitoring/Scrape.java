package io.santoku.console.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.santoku.console.host.Vitals;
import io.santoku.console.http.Response;

/// One answer to Prometheus.
///
/// The server counts in its own way, and each scrape copies the figures into a new registry. So
/// Micrometer is not even loaded before the first, nothing is kept between two, and a series ends
/// when its subject does.
final class Scrape {
  private static final String TEXT_FORMAT = "text/plain; version=0.0.4; charset=utf-8";

  private Scrape() {}

  static Response of(Vitals vitals, String version) {
    var registry =
        new PrometheusMeterRegistry(PrometheusConfig.DEFAULT).throwExceptionOnRegistrationFailure();
    try {
      var meters = new Meters(registry);
      TrafficMetrics.addTo(meters, vitals);
      DataMetrics.addTo(meters, vitals);
      MemberMetrics.addTo(meters, vitals);
      ProcessMetrics.addTo(meters, vitals, version);
      registry.getPrometheusRegistry().register(new LatencyHistogram(vitals.latencies()));
      return Response.of(200, TEXT_FORMAT, registry.scrape(TEXT_FORMAT).getBytes(UTF_8));
    } finally {
      registry.close();
    }
  }
}
