package io.santoku.console.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.Map;

/// An answer to a [Request].
@SuppressWarnings("ArrayRecordComponent") // Responses are never compared.
public record Response(int status, Map<String, String> headers, byte[] body) {
  public static Response of(int status, String contentType, byte[] body) {
    return new Response(status, Map.of("content-type", contentType), body);
  }

  public static Response text(int status, String line) {
    return of(status, "text/plain; charset=utf-8", (line + "\n").getBytes(UTF_8));
  }

  public Response with(String header, String value) {
    var all = new HashMap<>(headers);
    all.put(header, value);
    return new Response(status, all, body);
  }
}
