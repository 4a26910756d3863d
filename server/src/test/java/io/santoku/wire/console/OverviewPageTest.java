package io.santoku.wire.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import java.util.List;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("peers")
class OverviewPageTest {
  @RegisterExtension final Chromium chromium = new Chromium();
  @AutoClose final ConsoleUnderTest console = ConsoleUnderTest.start("maxmemory 64mb");

  @Test
  void chartsWhatHappensAndKeepsItWhileTheUserIsAway() {
    console.redis().call("MSET", "a", "1", "b", "2");
    console.redis().call("MGET", "earlier", "misses");
    Tab tab = chromium.open(console.port(), "overview");
    assertThat(tab.main()).containsText("Keys2");
    assertThat(legend(tab, "Memory")).containsText("Limit 64 MB");
    assertThat(legend(tab, "Time of a Redis command")).containsText(Pattern.compile("p99 \\d"));

    tab.link("Slow log").click();
    assertThat(tab.main()).not().containsText("Hit ratio");
    console.redis().call("MGET", "a", "b", "a", "absent");
    tab.link("Overview").click();

    tab.page()
        .waitForFunction(
            "canvas => Chart.getChart(canvas).data.datasets[0].data.some(p => p.y.toFixed(2) == 0.75)",
            tab.role(AriaRole.IMG, "Hit ratio").elementHandle());

    tab.button("Dark").click();
    tab.page()
        .waitForFunction(
            "canvas => Chart.getChart(canvas).data.datasets[0].borderColor === 'rgb(62, 207, 190)'",
            tab.role(AriaRole.IMG, "Memory").elementHandle());
  }

  @Test
  void ratesAndQuantilesAreOfOneIntervalAndAResetLeavesAGap() {
    Tab tab = chromium.open(console.port(), "slow-log");

    Object activities =
        tab.page()
            .evaluate(
                """
                async () => {
                  const { extend } = await import("./pages/overview/history.js");
                  const readings = [
                    ["a", 1000, 10, [0, 0, 900]],
                    ["a", 3000, 50, [50, 50, 900]],
                    ["a", 4000, 60, [1, 0, 0]], // The latencies were reset.
                    ["a", 5000, 5, [2, 0, 0]], // The counts were.
                    ["b", 9000, 9000, [9, 9, 9]], // The server was restarted.
                    ["b", 10000, 9007, [9, 9, 9]],
                  ].map(([runId, uptimeMillis, hits, counts]) => ({
                    runId,
                    uptimeMillis,
                    counts: { hits, misses: 0 },
                    latencies: { boundsNanos: [1e6, 2e6], counts },
                  }));
                  return readings
                    .reduce((history, reading) => extend(history, reading, 0), [])
                    .map(({ activity: a }) =>
                      a ? `${a.perSecond.hits} ${a.medianMillis} ${a.p99Millis}` : "gap");
                }
                """);

    Assertions.assertThat(activities)
        .isEqualTo(List.of("gap", "20 1 1.98", "gap", "gap", "gap", "7 null null"));
  }

  @Test
  void tellsAUserWhoMayNotRunInfo() {
    console.redis().call("ACL", "SETUSER", "default", "-info");

    Tab tab = chromium.open(console.port(), "overview");

    assertThat(tab.alert()).containsText("no permissions to run the 'info' command");
  }

  private static Locator legend(Tab tab, String chart) {
    return tab.role(AriaRole.LIST, chart);
  }
}
