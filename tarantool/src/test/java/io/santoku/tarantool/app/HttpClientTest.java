package io.santoku.tarantool.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HttpClientTest {
  @AutoClose private final ApplicationFixture app = new ApplicationFixture().start(null);
  private HttpServer server;

  @BeforeEach
  void startServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/echo",
        exchange -> {
          byte[] body = exchange.getRequestBody().readAllBytes();
          String seen =
              exchange.getRequestMethod() + exchange.getRequestHeaders().getFirst("X-Mark");
          exchange.getResponseHeaders().add("X-Seen", seen);
          exchange.sendResponseHeaders(201, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    server.createContext("/silent", _ -> {});
    server.start();
    app.trustsClients = true;
    app.eval(
        "http, url = require('http.client'), ...",
        "http://127.0.0.1:" + server.getAddress().getPort());
  }

  @AfterEach
  void stopServer() {
    server.stop(0);
  }

  @Test
  void aRequestCarriesItsHeadersAndBody() {
    assertThat(
            app.eval(
                """
                local reply = http.new():post(url .. '/echo', 'a\\0b', {headers = {['X-Mark'] = 1}})
                return reply.status, reply.headers['x-seen'], reply.body
                """))
        .containsExactly(201L, "POST1", "a\0b");
  }

  @Test
  void otherFibersRunUntilItTimesOut() {
    assertThat(
            app.eval(
                """
                local fiber, ran = require('fiber'), false
                fiber.new(function() fiber.sleep(0.01) ran = true end)
                return http.get(url .. '/silent', {timeout = 0.2}).status, ran
                """))
        .containsExactly(408L, true);
  }

  @Test
  void aMalformedUrlIsAnError() {
    assertThatThrownBy(() -> app.eval("http.get('no url')")).hasMessageContaining("Illegal");
  }
}
