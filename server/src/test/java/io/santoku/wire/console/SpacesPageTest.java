package io.santoku.wire.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("peers")
class SpacesPageTest {
  @RegisterExtension final Chromium chromium = new Chromium();
  @AutoClose final ConsoleUnderTest console = SampleSpaces.start();

  @Test
  void showsEachKindOfSpaceAndLeadsToItsQuery() {
    Tab tab = chromium.open(console.port(), "spaces?name=people");
    assertThat(tab.rows("Indexes").last()).hasText("cityTREEprofile.cityno");
    assertThat(tab.rows("Rows").first()).containsText("{'city': 'Lima'}");
    assertThat(tab.main()).containsText("The first 50 of 120");
    tab.photograph("spaces");

    tab.link("bare").click();
    assertThat(tab.rows("Rows")).hasCount(2);
    tab.link("EMAILS view").click();
    tab.button("Show rows").click();
    assertThat(tab.rows("Rows")).hasCount(50);

    tab.field("Filter").fill("SCRIPT");
    assertThat(tab.link("bare")).hasCount(0);
    tab.link(SampleSpaces.ODD_NAME).click();
    assertThat(tab.rows("Fields")).containsText("<b>");
    tab.link("Query in SQL").click();
    assertThat(tab.field("Statements")).hasValue("SELECT * FROM \"<script>\"\"; DROP\";");
    tab.button("Run").click();
    assertThat(tab.rows("Result 1")).hasText("<img src=x onerror=alert(1)>");

    console.redis().call("ACL", "SETUSER", "default", "-sql");
    tab.link("Spaces").click();
    assertThat(tab.alert()).containsText("NOPERM");
  }
}
