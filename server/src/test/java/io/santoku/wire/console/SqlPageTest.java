package io.santoku.wire.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("peers")
class SqlPageTest {
  @RegisterExtension final Chromium chromium = new Chromium();
  @AutoClose final ConsoleUnderTest console = SampleSpaces.start();

  @Test
  void runsStatementsAndAsksBeforeItDestroys() {
    Tab tab = chromium.open(console.port(), "sql");
    Locator editor = tab.field("Statements");
    String script =
        """
        UPDATE sessions SET name = 'Anna' WHERE id = 1;
        SELECT name, NULL AS gone, 18446744073709551615 AS big, X'00FF' AS raw FROM sessions;
        SELECT * FROM "people";
        SELECT * FROM missing; SELECT 1;\
        """;
    editor.fill(script);
    editor.press("Control+Enter");
    assertThat(tab.rows("Result 2").locator("td"))
        .hasText(new String[] {"Anna", "NULL", "18446744073709551615", "X'00FF'"});
    assertThat(tab.rows("Result 3")).hasCount(100);
    assertThat(tab.main()).containsText("1 row changed");
    assertThat(tab.main()).containsText("Cut at 100 rows");
    assertThat(tab.alert()).containsText("MISSING");
    assertThat(tab.main()).containsText("Not run: 1 later statement");
    tab.photograph("sql");

    editor.fill("DELETE FROM \"people\"");
    tab.button("Run").click();
    assertThat(tab.dialog()).containsText("DELETE FROM \"people\"");
    tab.photograph("sql-question");
    tab.answer("Cancel");
    assertThat(tab.rows("Result 3")).hasCount(100);
    tab.button("Run").click();
    tab.answer("Run it");
    assertThat(tab.main()).containsText("120 rows changed");

    tab.page().getByText("History").click();
    tab.page().locator("details button").last().click();
    assertThat(editor).hasValue(script);
  }
}
