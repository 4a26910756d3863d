package io.santoku.wire.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.AriaRole;
import io.santoku.wire.RespClient;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("peers")
class LoginPageTest {
  @RegisterExtension final Chromium chromium = new Chromium();
  @AutoClose final ConsoleUnderTest console = ConsoleUnderTest.start("requirepass secret");

  @Test
  void letsInOnlyThoseWhoKnowAPassword() {
    Tab tab = chromium.open(console.port(), "clients");

    tab.logIn("default", "wrong");
    assertThat(tab.alert()).containsText("The name or the password is wrong");
    tab.photograph("login");

    tab.logIn("default", "secret");
    assertThat(tab.role(AriaRole.HEADING, "Clients").first()).isVisible();
    tab.photograph("shell");

    tab.button("Log out").click();
    assertThat(tab.field("Password")).isVisible();
  }

  @Test
  void whatWasTypedAheadDoesNotRunAsTheDefaultUserOnceALoginHasEnded() {
    RespClient redis = console.redis();
    redis.call("AUTH", "secret");
    redis.query("ACL", "SETUSER", "ann", "on", ">pw", "~*", "+@all");
    Tab tab = chromium.open(console.port(), "terminal");
    tab.logIn("ann", "pw");
    // A login loads the page anew, which must be over before requests are held.
    assertThat(tab.field("Command")).isVisible();
    var held = new ArrayList<Route>();
    tab.page().route("**/api/commands", held::add);
    for (String line : List.of("PING", "SET k v")) {
      tab.field("Command").fill(line);
      tab.field("Command").press("Enter");
    }
    tab.page().waitForCondition(() -> !held.isEmpty());

    redis.query("ACL", "SETUSER", "default", "nopass");
    redis.query("ACL", "SETUSER", "ann", "off");
    held.getFirst().resume();

    assertThat(tab.main()).containsText("Your login has ended");
    tab.page()
        .waitForFunction(
            "({ transcript }) => transcript.get()[1]?.reply?.isError",
            tab.page().evaluateHandle("import('./pages/terminal/transcript.js')"));
    assertThat(held).hasSize(1);
  }

  @Test
  void remembersTheThemeThatWasChosen() {
    Tab tab = chromium.open(console.port(), "");
    tab.logIn("default", "secret");

    tab.button("Dark").click();
    tab.page().reload();

    assertThat(tab.page().locator("body")).hasCSS("background-color", "rgb(14, 19, 22)");
  }
}
