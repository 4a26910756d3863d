package io.santoku.wire.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import io.santoku.wire.RespClient;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("peers")
class RankingPageTest {
  private static final String SCRIPT = "<script>alert(1)</script>";

  @RegisterExtension final Chromium chromium = new Chromium();
  @AutoClose final ConsoleUnderTest console = ConsoleUnderTest.start();
  private final RespClient redis = console.redis();

  @Test
  void findsTheBiggestAndTheHottestKeys() {
    redis.pipeline(
        IntStream.range(0, 12_000).mapToObj(i -> List.of("SET", "session:" + i, "v")).toList());
    redis.pipeline(
        IntStream.range(0, 2000).mapToObj(i -> List.of("ZADD", "leaderboard", i, i)).toList());
    redis.pipeline(
        IntStream.range(0, 900).mapToObj(i -> List.of("RPUSH", "mail:queue", "to " + i)).toList());
    redis.call("SET", SCRIPT, "v".repeat(300_000));
    redis.call("SET", "page:" + "/long/path".repeat(30), "v".repeat(40_000));
    Tab tab = chromium.open(console.port(), "ranking");

    tab.button("Scan").click();
    assertThat(tab.main()).containsText("Finished: 12,004 keys");
    assertThat(tab.rows("Biggest keys")).hasCount(25);
    assertThat(tab.rows("Biggest keys").first()).containsText(SCRIPT + "String300,000");
    assertThat(tab.rows("Totals by type")).hasCount(3);

    tab.field("Duration").selectOption("600");
    tab.button("Count").click();
    assertThat(tab.main()).containsText("No key has been used");
    redis.call("SELECT", 3);
    redis.pipeline(
        IntStream.range(1, 1000).mapToObj(i -> List.of("GET", "cart:" + 1000 / i)).toList());
    assertThat(tab.rows("Hottest keys").first()).containsText("cart:1" + "3" + "499");
    tab.photograph("ranking");
    tab.button("Stop counting").click();
    assertThat(tab.button("Stop counting")).isHidden();

    tab.link("cart:1").click();
    assertThat(tab.page())
        .hasURL("http://127.0.0.1:" + console.port() + "/#/keys?key=cart%3A1&database=3");
    assertThat(tab.main()).containsText("There is no such key");
    tab.page().goBack();
    assertThat(tab.main()).containsText("Finished: 12,004 keys");
    assertThat(tab.field("Database")).hasValue("3");
  }

  @Test
  void aScanCanBeStoppedAndContinuedAndTakesSmallerStepsWhereNamesAreLong() {
    redis.pipeline(
        IntStream.range(0, 900)
            .mapToObj(i -> List.of("SET", i + "k".repeat(10_000), "v"))
            .toList());
    Tab tab = chromium.open(console.port(), "ranking");

    // The first step is not answered before the scan is stopped.
    tab.page().route("**/api/biggest-keys", _ -> {});
    tab.button("Scan").click();
    tab.button("Stop").click();
    assertThat(tab.main()).containsText("Stopped after 0 keys");
    tab.page().unroute("**/api/biggest-keys");
    tab.button("Continue").click();

    assertThat(tab.main()).containsText("Finished: 900 keys");
  }
}
