package io.santoku.wire.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import io.santoku.wire.RespClient;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("peers")
class ClientsPageTest {
  @RegisterExtension final Chromium chromium = new Chromium();
  @AutoClose final ConsoleUnderTest console = ConsoleUnderTest.start();

  @Test
  void sortsFiltersAndDisconnectsClients() {
    console.redis().call("CLIENT", "SETNAME", "<script>alert(1)</script>");
    for (int i = 1; i <= 3; i++) {
      RespClient web = named("checkout-" + i);
      web.call("CLIENT", "SETINFO", "LIB-NAME", "Lettuce");
      web.pipeline(IntStream.range(0, 700 * i).mapToObj(n -> List.of("GET", "cart:" + n)).toList());
    }
    named("notifier").call("SUBSCRIBE", "orders");
    named("mailer").send("BLPOP", "mail", 0);
    Tab tab = chromium.open(console.port(), "clients");
    Locator rows = tab.rows("Clients");

    tab.button("Sort by Commands").click();
    assertThat(rows.first()).containsText("checkout-3");
    assertThat(tab.main()).containsText("<script>alert(1)</script>");
    tab.photograph("clients");

    tab.field("Address, name, user, state or command").fill("blocked");
    tab.button("Filter").click();
    assertThat(rows).hasCount(1);
    tab.button("Disconnect").click();
    assertThat(tab.dialog()).containsText("mailer");
    tab.answer("Disconnect");
    assertThat(tab.main()).containsText("There is no such client");
  }

  @Test
  void showsSlowCommandsAsTextAndResetsTheLog() {
    Tab tab = chromium.open(console.port(), "slow-log");
    tab.field("Threshold in µs (-1 is off)").fill("0");
    tab.button("Set").click();
    assertThat(tab.main()).containsText("Every command is logged");
    RespClient client = named("reports");
    client.call("SET", "<script>alert(1)</script>", new byte[] {(byte) 0xff, '\n'});
    client.call("HSET", "user:7", "name", "two words", "bio", "long ".repeat(60));
    client.call("KEYS", "session:*");

    tab.field("Threshold in µs (-1 is off)").fill("60000000");
    tab.button("Set").click();
    assertThat(tab.main()).containsText("Commands that take 1 min or more");
    assertThat(tab.main()).containsText("SET<script>alert(1)</script>\\xff\\n");
    tab.photograph("slow-log");

    tab.button("Reset").click();
    tab.answer("Empty it");
    assertThat(tab.main()).containsText("No command has been slow");
  }

  private RespClient named(String name) {
    RespClient client = console.server().connect();
    client.call("CLIENT", "SETNAME", name);
    return client;
  }
}
