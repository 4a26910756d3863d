package io.santoku.console.http;

import io.santoku.network.Endpoints;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A request that has been received whole.
///
/// @param path as it was sent, without the query
/// @param headers by their names in lower case
/// @param memory for whatever is large; all of it is given back when the response has been sent
@SuppressWarnings("ArrayRecordComponent") // Requests are never compared.
public record Request(
    String method,
    String path,
    Map<String, String> headers,
    byte[] body,
    Endpoints endpoints,
    MemoryBudget.Share memory) {
  public @Nullable String header(String lowerCaseName) {
    return headers.get(lowerCaseName);
  }
}
