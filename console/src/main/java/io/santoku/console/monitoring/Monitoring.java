package io.santoku.console.monitoring;

import io.santoku.console.api.Call;
import io.santoku.console.host.ConsoleHost;
import io.santoku.console.http.Response;

/// Answers `/health`, `/ready` and `/metrics`.
public final class Monitoring implements AutoCloseable {
  private final ConsoleHost host;

  public Monitoring(ConsoleHost host) {
    this.host = host;
  }

  public Response health() {
    return Response.text(501, host.version());
  }

  public Response readiness() {
    return Response.text(501, host.version());
  }

  public Response metrics(Call call) {
    return Response.text(501, call.user().name());
  }

  @Override
  public void close() {}
}
