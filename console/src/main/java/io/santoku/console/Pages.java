package io.santoku.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.console.api.Sha256;
import io.santoku.console.http.Response;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The files that a browser loads, all of which are in the jars.
final class Pages {
  private static final String OWN = "/io/santoku/console/web";
  private static final String WEBJARS = "/META-INF/resources/webjars/";
  private static final String INDEX = "/index.html";
  private static final Pattern FILE = Pattern.compile("(?:/[a-z0-9-]+){1,4}\\.(html|js|css|svg)");
  private static final Pattern IMPORT_MAP =
      Pattern.compile("<script type=\"importmap\">(.*?)</script>", Pattern.DOTALL);

  private static final Map<String, String> LIBRARIES =
      Map.of(
          "/lib/preact.js", WEBJARS + "preact/10.28.0/dist/preact.module.js",
          "/lib/preact-hooks.js", WEBJARS + "preact/10.28.0/hooks/dist/hooks.module.js",
          "/lib/chart.js", WEBJARS + "chart.js/4.5.1/dist/chart.umd.min.js");

  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "svg", "image/svg+xml");

  private Pages() {}

  static Response at(String requestPath) {
    String path = requestPath.equals("/") ? INDEX : requestPath;
    Matcher file = FILE.matcher(path);
    byte[] content = file.matches() ? read(LIBRARIES.getOrDefault(path, OWN + path)) : null;
    if (content == null) {
      return Response.text(404, "There is no such page");
    }
    Response response = Response.of(200, Objects.requireNonNull(TYPES.get(file.group(1))), content);
    return path.equals(INDEX)
        ? response.with("content-security-policy", policy(content))
        : response;
  }

  /// The page can reach no other server, and no string can become markup or code in it.
  private static String policy(byte[] page) {
    Matcher importMap = IMPORT_MAP.matcher(new String(page, UTF_8));
    if (!importMap.find()) {
      throw new IllegalStateException(INDEX + " has no import map");
    }
    return ("default-src 'none'; script-src 'self' 'sha256-" + sha256(importMap.group(1)) + "';")
        + " style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none';"
        + " form-action 'none'; frame-ancestors 'none';"
        + " require-trusted-types-for 'script'; trusted-types 'none'";
  }

  private static String sha256(String text) {
    return Base64.getEncoder().encodeToString(Sha256.of(text.getBytes(UTF_8)));
  }

  private static byte @Nullable [] read(String resource) {
    try (InputStream input = Pages.class.getResourceAsStream(resource)) {
      return input == null ? null : input.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
