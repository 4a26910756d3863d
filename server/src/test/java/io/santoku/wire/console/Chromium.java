package io.santoku.wire.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/// Gives tests tabs in the machine's own Chromium, which all of them share. A test fails if a page
/// throws, breaks its security policy, opens an alert, or asks another server for anything.
final class Chromium implements BeforeEachCallback, AfterEachCallback {
  private static final int PATIENCE_MILLIS = 30_000;

  private final List<BrowserContext> contexts = new ArrayList<>();
  private final List<String> faults = new ArrayList<>();
  private Browser browser;

  /// The place is what follows `#/` in the address.
  Tab open(int httpPort, String place) {
    String home = "http://127.0.0.1:" + httpPort + "/";
    Page page = newPage();
    page.onPageError(faults::add);
    page.onDialog(dialog -> {
      faults.add("an alert: " + dialog.message());
      dialog.dismiss();
    });
    page.onConsoleMessage(message -> {
      // The browser also logs each refusal by the API as an error.
      if (message.type().equals("error") && !message.location().contains("/api/")) {
        faults.add(message.text() + " at " + message.location());
      }
    });
    page.onRequest(request -> {
      if (!request.url().startsWith(home)) {
        faults.add("a request for " + request.url());
      }
    });
    page.navigate(home + "#/" + place);
    return new Tab(page);
  }

  /// A blank one, which may do as it likes.
  Page newPage() {
    BrowserContext context =
        browser.newContext(new Browser.NewContextOptions().setViewportSize(1280, 800));
    context.setDefaultTimeout(PATIENCE_MILLIS);
    contexts.add(context);
    return context.newPage();
  }

  @Override
  public void beforeEach(ExtensionContext test) {
    browser =
        test.getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .computeIfAbsent(Running.class, _ -> Running.launch(), Running.class)
            .browser();
  }

  @Override
  public void afterEach(ExtensionContext test) {
    contexts.forEach(BrowserContext::close);
    assertThat(faults).isEmpty();
  }

  private record Running(Playwright playwright, Browser browser) implements AutoCloseable {
    static Running launch() {
      String node = onPath("node").toString();
      Playwright playwright =
          Playwright.create(
              new Playwright.CreateOptions()
                  .setEnv(
                      Map.of(
                          "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD",
                          "1",
                          "PLAYWRIGHT_NODEJS_PATH",
                          node)));
      PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
      var options =
          new BrowserType.LaunchOptions()
              .setExecutablePath(onPath("chromium"))
              .setArgs(List.of("--disable-gpu", "--disable-quic"));
      return new Running(playwright, playwright.chromium().launch(options));
    }

    @Override
    public void close() {
      playwright.close();
    }

    private static Path onPath(String program) {
      return Stream.of(System.getenv("PATH").split(File.pathSeparator))
          .map(directory -> Path.of(directory, program))
          .filter(Files::isExecutable)
          .findFirst()
          .orElseThrow(() -> new IllegalStateException(program + " is not on the PATH"));
    }
  }
}
