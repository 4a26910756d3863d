package io.santoku.wire.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.ManualClock;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/// What holds for every route.
class HttpPortTest {
  private final ManualClock clock = new ManualClock();
  @AutoClose private final ConsoleUnderTest console = ConsoleUnderTest.start(clock);
  private final ApiClient api = console.api();

  @Test
  void theDefaultUserNeedsNoLoginUntilItHasAPassword() {
    assertThat(callerOf(api)).isEqualTo("default");

    console.redis().query("CONFIG", "SET", "requirepass", "pass:word");

    assertThat(api.get("/api/caller").error()).isEqualTo("401 Log in first");
    assertThat(api.get("/api/caller").headers()).containsEntry("www-authenticate", "Bearer");
    assertThat(api.get("/metrics").status()).isEqualTo(401);
    assertThat(callerOf(api.as("default", "pass:word"))).isEqualTo("default");
  }

  @Test
  void badCredentialsNeverPassForTheDefaultUserAndAreLogged() {
    for (String header : List.of("Bearer unknown", "Basic %%%", "Basic", "Digest x")) {
      assertThat(api.with("Authorization", header).get("/api/caller").status()).isEqualTo(401);
    }
    assertThat(api.post("/api/login", "user", "nobody", "password", "x").status()).isEqualTo(401);

    assertThat(console.redis().query("ACL", "LOG").toString()).contains("nobody", "lib-name=http");
    long logged =
        console.redis().query("ACL", "LOG").elements().stream()
            .mapToLong(entry -> entry.field("count").asLong())
            .sum();
    assertThat(Metrics.scrape(api).value("logins_failed_total")).isEqualTo((double) logged);
  }

  @Test
  void aTokenEndsWithItsUserItsPasswordOrItsTime() {
    List<Runnable> endings =
        List.of(
            () -> console.redis().query("ACL", "SETUSER", "ann", "off"),
            () -> console.redis().query("ACL", "SETUSER", "ann", "resetpass", ">other"),
            () -> console.redis().query("ACL", "DELUSER", "ann"),
            () -> clock.advance(Duration.ofHours(12)));
    for (Runnable ending : endings) {
      ApiClient ann = logInAnn();
      console.redis().query("ACL", "SETUSER", "ann", "+get");
      assertThat(callerOf(ann)).isEqualTo("ann");

      ending.run();

      assertThat(ann.get("/api/caller").error()).isEqualTo("401 The login has ended");
    }
  }

  @Test
  void aTokenEndsAtLogoutOrWhenItsUserHasTooManyNewerOnes() {
    ApiClient first = logInAnn();
    ApiClient second = logInAnn();
    for (int i = 0; i < 63; i++) {
      logInAnn();
    }
    assertThat(first.get("/api/caller").status()).isEqualTo(401);

    second.post("/api/logout").ok();
    assertThat(second.get("/api/caller").status()).isEqualTo(401);
  }

  @Test
  void answersOnlyToItsOwnNames() {
    for (String host : List.of("localhost", "LOCALHOST:80", "[::1]:8379", "10.1.2.3:1")) {
      assertThat(callerOf(api.with("Host", host))).isEqualTo("default");
    }
    for (String host : List.of("db.example", "localhost.example", "127.0.0.1.example:80", "")) {
      for (String path : List.of("/", "/api/caller", "/metrics")) {
        assertThat(api.with("Host", host).get(path).error()).contains("403", "http-hosts");
      }
    }

    console.redis().query("CONFIG", "SET", "http-hosts", "other.example db.example");
    assertThat(callerOf(api.with("Host", "db.example:8379"))).isEqualTo("default");
  }

  @Test
  void refusesWhatAnotherSitesPageCouldSend() {
    String own = "http://127.0.0.1:" + console.port();
    api.with("Origin", own).with("Sec-Fetch-Site", "same-origin").post("/api/logout").ok();

    for (String origin : List.of("http://db.example", "null", "http://127.0.0.1:1", own + "0")) {
      assertThat(api.with("Origin", origin).post("/api/logout").status()).isEqualTo(403);
    }
    assertThat(api.with("Sec-Fetch-Site", "same-site").get("/api/caller").status()).isEqualTo(403);
    assertThat(api.with("Content-Type", "text/plain").post("/api/logout").status()).isEqualTo(415);
    assertThat(api.get("/api/logout").error()).isEqualTo("405 Use POST");
    assertThat(api.send("OPTIONS", "/api/logout", "").headers())
        .doesNotContainKey("access-control-allow-origin");
  }

  @Test
  void saysWhatIsWrongWithABody() {
    Map.of(
            "{",
            "400 The body is not JSON",
            "[]",
            "400 The body must be one JSON object",
            "null",
            "400 There is no value for the body",
            "{\"user\": \"a\"}",
            "400 There is no value for password",
            "{\"user\": 1, \"password\": \"\"}",
            "400 The field user is missing, or has a bad",
            "{\"user\": {\"base64\": \"%\"}, \"password\": \"\"}",
            "400 The field user",
            "{\"user\": \"\\ud800\", \"password\": \"\"}",
            "400 The field user",
            "{\"user\": \"a\", \"password\": \"\", \"x\": 1}",
            "400 There is no field x",
            "{\"user\": " + "[".repeat(1000),
            "400 The ")
        .forEach((body, error) ->
            assertThat(api.send("POST", "/api/login", body).error()).as(body).startsWith(error));
  }

  @Test
  void refusesAnOversizedBodyAndWhatIsNotHttp() {
    assertThat(
            api.exchange(
                "POST /api/login HTTP/1.1\r\nConnection: close\r\nContent-Length: 3000000\r\n\r\n"))
        .startsWith("HTTP/1.1 413");
    assertThat(api.exchange("*1\r\n$4\r\nPING\r\n")).startsWith("HTTP/1.1 400");
    assertThat(api.get("/" + "a".repeat(4096)).status()).isEqualTo(414);
    assertThat(api.with("Padding", "a".repeat(8192)).get("/").status()).isEqualTo(431);
  }

  @Test
  void answersARequestThatTakesManyReads() {
    String body = "{\"user\": \"nobody\", \"password\": \"x\"}" + " ".repeat(1 << 20);

    assertThat(api.send("POST", "/api/login", body).status()).isEqualTo(401);
  }

  @Test
  void asksForABodyThatIsHeldBackAndTakesItInChunks() throws IOException {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), console.port())) {
      socket.setSoTimeout(30_000);
      var replies = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      String head =
          postTo("/api/logout") + "Expect: 100-continue\r\nTransfer-Encoding: chunked\r\n\r\n";
      socket.getOutputStream().write(head.getBytes(UTF_8));
      assertThat(replies.readLine()).isEqualTo("HTTP/1.1 100 Continue");

      socket.getOutputStream().write("1\r\n{\r\n1\r\n}\r\n0\r\n\r\n".getBytes(UTF_8));
      assertThat(replies.lines().skip(1).findFirst()).hasValue("HTTP/1.1 200 OK");
    }
  }

  @Test
  void readsNoFurtherWhileARequestWaits() throws IOException {
    String waiting = "{\"lines\": [\"BLPOP none 30\"]}";
    String head = postTo("/api/logout") + "Content-Length: 1000000\r\n\r\n";
    String first =
        postTo("/api/commands") + "Content-Length: " + waiting.length() + "\r\n\r\n" + waiting;
    // Each write ends inside a request, which is when Netty asks for more by itself.
    var rest = ByteBuffer.wrap((" ".repeat(1_000_000) + head).getBytes(UTF_8));
    long sentBytes = 0;
    try (var socket =
            SocketChannel.open(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), console.port()));
        var selector = Selector.open()) {
      socket.write(ByteBuffer.wrap((first + head).getBytes(UTF_8)));
      socket.configureBlocking(false).register(selector, SelectionKey.OP_WRITE);
      while (sentBytes < 64 << 20 && selector.select(_ -> {}, 300) > 0) {
        sentBytes += socket.write(rest.hasRemaining() ? rest : rest.rewind());
      }
    }
    assertThat(sentBytes).as("no more than the system's buffers take").isLessThan(64 << 20);
  }

  @Test
  void answersPipelinedRequestsInTheirOrder() {
    String rest = " HTTP/1.1\r\nHost: localhost\r\n";

    String responses =
        api.exchange(
            ("GET /api/caller" + rest + "\r\n")
                + ("HEAD /" + rest + "\r\n")
                + ("GET /api/none" + rest + "Connection: close\r\n\r\n"));

    assertThat(responses)
        .containsSubsequence("200 OK", "default", "200 OK", "text/html", "404 Not Found")
        .doesNotContain("<html");
  }

  @Test
  void connectionsThatSendNothingKeepNobodyOut() throws IOException {
    var silent = new ArrayList<Socket>();
    try {
      while (silent.size() < 200) {
        silent.add(new Socket(InetAddress.getLoopbackAddress(), console.port()));
      }

      assertThat(api.get("/health").status()).isEqualTo(200);
      assertThat(silent.getFirst().getInputStream().read()).isEqualTo(-1);
    } finally {
      for (Socket socket : silent) {
        socket.close();
      }
    }
  }

  @Test
  void servesItsPagesAndNoOtherFileOfTheJars() {
    assertThat(api.get("/").headers().get("content-security-policy"))
        .contains("default-src 'none'", "frame-ancestors 'none'")
        .doesNotContain("unsafe");
    for (String path :
        List.of("/main.js", "/lib/preact.js", "/lib/preact-hooks.js", "/lib/chart.js")) {
      assertThat(api.get(path).headers().get("content-type")).startsWith("text/javascript");
    }
    for (String path :
        List.of("/../Pages.class", "/%2e%2e/web/main.js", "/core/../main.js", "/core")) {
      assertThat(api.get(path).status()).isEqualTo(404);
    }
  }

  private static String postTo(String path) {
    return "POST " + path + " HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n";
  }

  private ApiClient logInAnn() {
    console.redis().query("ACL", "SETUSER", "ann", "on", ">secret");
    var login = api.post("/api/login", "user", "ann", "password", "secret").ok();
    return api.with("Authorization", "Bearer " + login.get("token").asString());
  }

  private static String callerOf(ApiClient client) {
    return client.get("/api/caller").ok().get("user").asString();
  }
}
