package io.santoku.tarantool.app;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.Messages;
import io.santoku.lua.HostFunction;
import io.santoku.lua.LuaStack;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.EnumMap;
import java.util.Map;

/// The requests of `http.client`, each of which is one of the [Tasks].
final class WebClient implements AutoCloseable {
  private static final int MAX_BODY_BYTES = 64 << 20;

  /// What Tarantool's client reports when it reaches no server.
  private static final int NOT_CONNECTED = 595;

  private final Map<HttpClient.Redirect, HttpClient> clients =
      new EnumMap<>(HttpClient.Redirect.class);
  private final Tasks tasks;

  WebClient(Tasks tasks) {
    this.tasks = tasks;
  }

  Map<String, HostFunction> functions() {
    return Map.of("http_request", this::request);
  }

  @Override
  public void close() {
    clients.values().forEach(HttpClient::shutdownNow);
  }

  /// Takes the method, the URL, the body, whether to follow redirections, and then the name and
  /// value of each header.
  private int request(LuaStack stack) {
    HttpRequest request;
    try {
      HttpRequest.Builder builder =
          HttpRequest.newBuilder(URI.create(stack.unicode(2)))
              .method(
                  stack.unicode(1),
                  stack.isTrue(3)
                      ? BodyPublishers.ofByteArray(stack.byteArray(3))
                      : BodyPublishers.noBody());
      for (int index = 5; index < stack.size(); index += 2) {
        builder.header(stack.unicode(index), stack.unicode(index + 1));
      }
      request = builder.build();
    } catch (IllegalArgumentException refusal) {
      throw ErrorCode.ILLEGAL_PARAMS.with(String.valueOf(refusal.getMessage()));
    }
    HttpClient client =
        clients.computeIfAbsent(
            stack.isTrue(4) ? HttpClient.Redirect.NORMAL : HttpClient.Redirect.NEVER,
            redirect ->
                HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .followRedirects(redirect)
                    .build());
    tasks.start(() -> exchange(client, request));
    return 0;
  }

  /// Returns the status, and if there was a response its headers and body.
  private static byte[] exchange(HttpClient client, HttpRequest request)
      throws IOException, InterruptedException {
    try {
      HttpResponse<byte[]> response =
          client.send(request, BodyHandlers.limiting(BodyHandlers.ofByteArray(), MAX_BODY_BYTES));
      return Messages.tuple(response.statusCode(), response.headers().map(), response.body());
    } catch (ConnectException _) {
      return Messages.tuple(NOT_CONNECTED);
    }
  }
}
