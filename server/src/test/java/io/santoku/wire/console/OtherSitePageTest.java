package io.santoku.wire.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.Response;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// The server has no password, so only a request's origin tells it from the console's own.
@Tag("peers")
class OtherSitePageTest {
  private static final String FETCH =
      """
      ([url, mode]) => fetch(url, {
        method: "POST",
        mode,
        headers: { "Content-Type": "application/json" },
        body: '{"key":"a=b","database":0}',
      }).then(response => response.type, () => "blocked")
      """;

  @RegisterExtension final Chromium chromium = new Chromium();
  @AutoClose final ConsoleUnderTest console = ConsoleUnderTest.start();
  private final String delete = "http://127.0.0.1:" + console.port() + "/api/keys/delete";
  private HttpServer otherSite;

  @BeforeEach
  void serveTheForm() throws IOException {
    // A form sends `name=value`, which here is the JSON `{"key":"a=b","database":0}`.
    byte[] form =
        """
        <form method="post" enctype="text/plain" action="%s">
          <input name='{"key":"a' value='b","database":0}'><button>Send</button>
        </form>
        """
            .formatted(delete)
            .getBytes(UTF_8);
    otherSite = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    otherSite.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getResponseHeaders().add("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, form.length);
            exchange.getResponseBody().write(form);
          }
        });
    otherSite.start();
  }

  @AfterEach
  void stopServing() {
    otherSite.stop(0);
  }

  @Test
  void aPageOfAnotherOriginCannotDeleteAKey() {
    console.redis().query("SET", "a=b", "kept");
    Page page = chromium.newPage();
    page.navigate("http://127.0.0.1:" + otherSite.getAddress().getPort());

    assertThat(fetch(page, "cors")).isEqualTo("blocked");
    assertThat(fetch(page, "no-cors")).isEqualTo("blocked");
    Response refusal = page.waitForResponse(delete, () -> new Tab(page).button("Send").click());
    assertThat(refusal.status()).isEqualTo(403);
    assertThat(page.locator("body")).containsText("Pages of other sites may not call this server");
    assertThat(console.redis().call("EXISTS", "a=b")).isEqualTo(":1\r\n");

    // The same request works from the console's own page.
    assertThat(fetch(chromium.open(console.port(), "sql").page(), "cors")).isEqualTo("basic");
    assertThat(console.redis().call("EXISTS", "a=b")).isEqualTo(":0\r\n");
  }

  private Object fetch(Page page, String mode) {
    return page.evaluate(FETCH, new String[] {delete, mode});
  }
}
