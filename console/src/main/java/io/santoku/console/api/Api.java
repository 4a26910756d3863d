package io.santoku.console.api;

import static java.util.stream.Collectors.toUnmodifiableMap;

import io.santoku.console.host.ConsoleHost;
import io.santoku.console.http.Request;
import io.santoku.console.http.Response;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/// Hands each request to its [Route]. Thread-safe.
public final class Api {
  private final ConsoleHost host;
  private final Logins logins;
  private final Map<String, Route<?, ?>> byPath;

  public Api(ConsoleHost host, Logins logins, List<Route<?, ?>> routes) {
    this.host = host;
    this.logins = logins;
    this.byPath = routes.stream().collect(toUnmodifiableMap(Route::path, route -> route));
  }

  /// Or throws an [ApiError].
  public Response answer(Request request) {
    Route<?, ?> route = byPath.get(request.path());
    if (route == null) {
      throw ApiError.notFound("The API has no such route");
    } else if (!route.method().equals(request.method())) {
      return new ApiError(405, "Use " + route.method()).toResponse().with("allow", route.method());
    } else if (route.method().equals("POST") && !isJson(request)) {
      // No form can send JSON, and no other site's script without asking first.
      throw new ApiError(415, "Content-Type must be application/json");
    }
    try (var call = new Call(host, logins, request)) {
      if (!route.isOpen()) {
        var _ = call.user();
      }
      return Json.success(route.answer(call, request.body()), request.memory());
    }
  }

  private static boolean isJson(Request request) {
    String type = Objects.requireNonNullElse(request.header("content-type"), "");
    return type.split(";", 2)[0].strip().toLowerCase(Locale.ROOT).equals(Json.TYPE);
  }
}
