package io.santoku.wire.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/// Calls an HTTP port. Unlike the JDK's client, it sends whatever headers it is told to.
///
/// @param headers sent with every request
public record ApiClient(int port, Map<String, String> headers) {
  private static final JsonMapper JSON = new JsonMapper();

  /// The names of the headers are in lower case.
  public record Reply(int status, Map<String, String> headers, String body) {
    public JsonNode json() {
      return JSON.readTree(body);
    }

    /// The body of a success.
    public JsonNode ok() {
      assertThat(status).as(body).isEqualTo(200);
      return json();
    }

    /// The status, a space and the message.
    public String error() {
      return status + " " + json().path("error").asString();
    }
  }

  public ApiClient(int port) {
    this(port, Map.of("Host", "127.0.0.1:" + port, "Content-Type", "application/json"));
  }

  public ApiClient with(String header, String value) {
    var all = new HashMap<>(headers);
    all.put(header, value);
    return new ApiClient(port, all);
  }

  public ApiClient as(String user, String password) {
    byte[] credentials = (user + ":" + password).getBytes(UTF_8);
    return with("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
  }

  public Reply get(String path) {
    return send("GET", path, "");
  }

  /// The body is an object of these names and values, which may be lists and maps.
  public Reply post(String path, Object... namesAndValues) {
    var body = new HashMap<Object, Object>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      body.put(namesAndValues[i], namesAndValues[i + 1]);
    }
    return send("POST", path, JSON.writeValueAsString(body));
  }

  public Reply send(String method, String path, String body) {
    var request = new StringBuilder(method + " " + path + " HTTP/1.1\r\nConnection: close\r\n");
    headers.forEach((name, value) -> request.append(name + ": " + value + "\r\n"));
    request.append("Content-Length: " + body.getBytes(UTF_8).length + "\r\n\r\n" + body);
    String[] headAndBody = exchange(request.toString()).split("\r\n\r\n", 2);
    List<String> head = headAndBody[0].lines().toList();
    var received = new HashMap<String, String>();
    for (String line : head.subList(1, head.size())) {
      String[] nameAndValue = line.split(": ", 2);
      received.put(nameAndValue[0].toLowerCase(Locale.ROOT), nameAndValue[1]);
    }
    return new Reply(Integer.parseInt(head.getFirst().split(" ", 3)[1]), received, headAndBody[1]);
  }

  /// All that the server sends before it closes the connection.
  String exchange(String requests) {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout(90_000);
      socket.getOutputStream().write(requests.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
