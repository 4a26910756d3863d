package io.santoku.console.monitoring;

import io.santoku.console.api.Call;
import io.santoku.console.host.ConsoleHost;
import io.santoku.console.host.Vitals.Readiness;
import io.santoku.console.http.Response;
import io.santoku.network.Network;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;

/// Answers `/health`, `/ready` and `/metrics`. Thread-safe.
public final class Monitoring {
  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final String STUCK = "an event loop does not answer";

  private final ConsoleHost host;
  private final Pulse pulse;

  public Monitoring(ConsoleHost host) {
    this.host = host;
    Network network = host.network();
    this.pulse =
        new Pulse(
            IntStream.range(0, network.loopCount())
                .<Executor>mapToObj(loop -> network.worker(loop)::execute)
                .toList());
  }

  /// It fails only for what a restart could cure, so not while the data loads or the disk is full.
  public Response health() {
    return pulse.beatsWithin(PATIENCE)
        ? Response.text(200, "alive")
        : Response.text(503, "stuck: " + STUCK);
  }

  public Response readiness() {
    Readiness found = findReadiness();
    return found.isReady()
        ? Response.text(200, "ready: " + found.reason())
        : Response.text(503, "not ready: " + found.reason());
  }

  public Response metrics(Call call) {
    return Scrape.of(call.vitals(), host.version());
  }

  private Readiness findReadiness() {
    if (host.doors() == null) {
      return new Readiness(false, "the server is starting");
    }
    return pulse.beatsWithin(PATIENCE) ? host.vitals().readiness() : new Readiness(false, STUCK);
  }
}
