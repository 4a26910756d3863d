package io.santoku.console;

import io.santoku.console.api.Api;
import io.santoku.console.api.ApiError;
import io.santoku.console.api.Call;
import io.santoku.console.api.Logins;
import io.santoku.console.host.ConsoleHost;
import io.santoku.console.http.Request;
import io.santoku.console.http.Response;
import io.santoku.console.monitoring.Monitoring;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;

/// All that the HTTP port answers, and the checks that come first. Thread-safe.
public final class Site {
  /// Unless a response has its own.
  private static final Map<String, String> HEADERS =
      Map.of(
          "cache-control", "no-store",
          "content-security-policy", "default-src 'none'; frame-ancestors 'none'",
          "cross-origin-opener-policy", "same-origin",
          "cross-origin-resource-policy", "same-origin",
          "referrer-policy", "same-origin",
          "x-content-type-options", "nosniff");

  private final ConsoleHost host;
  private final SiteGuard guard;
  private final Logins logins;
  private final Api api;
  private final Monitoring monitoring;

  /// @param clock by which logins end
  public Site(ConsoleHost host, InstantSource clock) {
    this.host = host;
    this.guard = new SiteGuard(host);
    this.logins = new Logins(host, clock);
    this.api = new Api(host, logins, Routes.ALL);
    this.monitoring = new Monitoring(host);
  }

  public Response answer(Request request) {
    Response response;
    try {
      response = dispatch(request);
    } catch (ApiError refusal) {
      response = refusal.toResponse();
    }
    var headers = new HashMap<>(HEADERS);
    headers.putAll(response.headers());
    return new Response(response.status(), headers, response.body());
  }

  private Response dispatch(Request request) {
    String path = request.path();
    boolean isApi = path.startsWith("/api/");
    if (!isApi && !request.method().equals("GET") && !request.method().equals("HEAD")) {
      return Response.text(405, "Use GET").with("allow", "GET, HEAD");
    } else if (path.equals("/health")) {
      return monitoring.health(); // Probes come from anywhere, by any name, and learn no secret.
    } else if (path.equals("/ready")) {
      return monitoring.readiness();
    }
    if (host.network().servesOnlyLocalClients() && !request.endpoints().isLocal()) {
      throw new ApiError(
          403,
          "Santoku is in protected mode: it has no password, so it serves only its own machine");
    }
    guard.checkHost(request);
    if (!isApi && !path.equals("/metrics")) {
      return Pages.at(path);
    }
    guard.checkOrigin(request);
    if (isApi) {
      return api.answer(request);
    }
    try (var call = new Call(host, logins, request)) {
      return monitoring.metrics(call);
    }
  }
}
