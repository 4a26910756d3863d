package io.santoku.wire.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.options.AriaRole;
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
  void remembersTheThemeThatWasChosen() {
    Tab tab = chromium.open(console.port(), "");
    tab.logIn("default", "secret");

    tab.button("Dark").click();
    tab.page().reload();

    assertThat(tab.page().locator("body")).hasCSS("background-color", "rgb(14, 19, 22)");
  }
}
