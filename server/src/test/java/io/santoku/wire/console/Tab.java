package io.santoku.wire.console;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/// The console in a browser. Things are found by what a user would call them.
record Tab(Page page) {
  Locator role(AriaRole role, String name) {
    return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
  }

  Locator button(String name) {
    return role(AriaRole.BUTTON, name);
  }

  Locator link(String name) {
    return role(AriaRole.LINK, name);
  }

  Locator field(String label) {
    return page.getByLabel(label, new Page.GetByLabelOptions().setExact(true));
  }

  /// The rows of a table, without its head.
  Locator rows(String table) {
    return role(AriaRole.TABLE, table).locator("tbody tr");
  }

  /// A node's, on the map of a cluster or a replica set.
  Locator card(String node) {
    return role(AriaRole.ARTICLE, node);
  }

  Locator main() {
    return page.getByRole(AriaRole.MAIN);
  }

  Locator alert() {
    return page.getByRole(AriaRole.ALERT);
  }

  Locator dialog() {
    return page.getByRole(AriaRole.DIALOG);
  }

  /// Presses a button of the dialog that is open.
  void answer(String button) {
    dialog()
        .getByRole(AriaRole.BUTTON, new Locator.GetByRoleOptions().setName(button).setExact(true))
        .click();
  }

  void logIn(String user, String password) {
    field("User").fill(user);
    field("Password").fill(password);
    button("Log in").click();
  }

  /// Saves a picture in each theme, in `target/screenshots`.
  void photograph(String name) {
    for (ColorScheme scheme : List.of(ColorScheme.DARK, ColorScheme.LIGHT)) {
      String theme = scheme.name().toLowerCase(Locale.ROOT);
      page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(scheme));
      page.locator("html[data-theme=" + theme + "]").waitFor();
      page.screenshot(
          new Page.ScreenshotOptions()
              .setPath(Path.of("target", "screenshots", name + "-" + theme + ".png")));
    }
  }
}
