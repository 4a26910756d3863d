package io.santoku.wire.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("peers")
class TerminalPageTest {
  @RegisterExtension final Chromium chromium = new Chromium();
  @AutoClose final ConsoleUnderTest console = ConsoleUnderTest.start();

  @Test
  void worksLikeRedisCli() {
    Tab tab = chromium.open(console.port(), "terminal");
    Locator command = tab.field("Command");
    Locator reply = tab.page().locator(".reply").last();
    Locator hint = tab.page().getByRole(AriaRole.NOTE);

    enter(tab, "SELECT 2", "HSET <script> name \"<b>Ann\\xff\" age 31", "HGETALL <script>");
    assertThat(reply).containsText("1# \"name\" => \"<b>Ann\\xff\"");
    assertThat(tab.field("Database")).hasValue("2");
    enter(tab, "MULTI", "INCR n", "INCR n", "EXEC");
    assertThat(reply).hasText("1) (integer) 1 2) (integer) 2");
    enter(tab, "MONITOR");
    assertThat(reply).containsText("needs a connection that lasts");

    command.fill("zrangebys");
    assertThat(hint).containsText("ZRANGEBYSCORE");
    command.press("Tab");
    assertThat(hint).containsText("ZRANGEBYSCORE key min max");
    tab.photograph("terminal");
    command.press("ArrowUp");
    command.press("ArrowUp");
    assertThat(command).hasValue("EXEC");
    command.press("ArrowDown");
    command.press("ArrowDown");
    assertThat(command).hasValue("ZRANGEBYSCORE ");

    enter(tab, "FLUSHDB");
    tab.answer("Cancel");
    assertThat(reply).hasText("(not run)");
    assertThat(command).isFocused();
    enter(tab, "DEL n <script>");
    tab.answer("Run it");
    assertThat(reply).hasText("(integer) 2");
  }

  @Test
  void aLineThatWaitsKeepsTheDatabaseThatItWasTypedIn() {
    Tab tab = chromium.open(console.port(), "terminal");

    enter(tab, "BLPOP go 30", "SET k v");
    tab.field("Database").fill("1");
    console.redis().call("RPUSH", "go", "now");

    assertThat(tab.page().locator(".reply").last()).hasText("OK");
    Assertions.assertThat(console.redis().call("EXISTS", "k")).isEqualTo(":1\r\n");
  }

  private static void enter(Tab tab, String... lines) {
    for (String line : lines) {
      tab.field("Command").fill(line);
      tab.field("Command").press("Enter");
    }
  }
}
