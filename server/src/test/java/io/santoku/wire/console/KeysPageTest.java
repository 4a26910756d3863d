package io.santoku.wire.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.AriaRole;
import io.santoku.wire.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("peers")
class KeysPageTest {
  private static final String IMAGE = "<img src=x onerror=alert(1)>";

  @RegisterExtension final Chromium chromium = new Chromium();
  @AutoClose final ConsoleUnderTest console = ConsoleUnderTest.start();
  private final RespClient redis = console.redis();
  private Tab tab;

  @Test
  void showsMarkupAndBinaryAsTextAndKeepsEveryByte() {
    redis.query("MSET", "<script>", IMAGE, IMAGE, "<script>alert(1)</script>");
    redis.query("SET", "bin\u00ff\0", "a\r\n\u00fe", "EX", 3600);
    redis.query("MSET", "lines", "one\r\ntwo", "long", "x".repeat(300_000));
    tab = chromium.open(console.port(), "keys?key=bin%5Cxff%5Cx00");

    assertThat(tab.field("Value")).hasValue("a\\r\\n\\xfe");
    tab.button("Hex").click();
    assertThat(tab.field("Value")).hasValue("61 0d 0a fe");
    tab.field("Value").fill("61 0d 0a fe 00");
    tab.button("Save").click();
    assertThat(tab.field("Value")).hasValue("a\\r\\n\\xfe\\x00");
    assertThat(redis.query("GET", "bin\u00ff\0").payload()).isEqualTo("a\r\n\u00fe\0");
    tab.button("Persist").click();
    assertThat(tab.button("Persist")).isHidden();
    assertThat(redis.call("TTL", "bin\u00ff\0")).isEqualTo(":-1\r\n");

    tab.link("lines").click();
    assertThat(tab.field("Value")).hasValue("one\\r\\ntwo");
    tab.button("Text").click();
    assertThat(tab.alert()).containsText("plain text would not keep");

    tab.link("long").click();
    assertThat(tab.main()).containsText("Only the first 256 KB of 293 KB");
    assertThat(tab.button("Save")).isHidden();

    tab.link("<script>").click();
    assertThat(tab.field("Value")).hasValue(IMAGE);
    tab.photograph("keys-string");
    tab.button("Rename").click();
    submit("Rename", "New name", IMAGE);
    assertThat(tab.alert()).containsText("There is a key of that name already");
    submit("Rename", "New name", "<b>");
    assertThat(tab.link("<b>")).isVisible();
    assertThat(tab.link("<script>")).isHidden();

    tab.link(IMAGE).click();
    assertThat(tab.field("Value")).hasValue("<script>alert(1)</script>");
    tab.button("Delete key").click();
    assertThat(tab.dialog()).containsText(IMAGE);
    tab.answer("Cancel");
    assertThat(tab.button("Delete key")).isEnabled();
    assertThat(redis.call("EXISTS", IMAGE)).isEqualTo(":1\r\n");
    tab.button("Delete key").click();
    tab.answer("Delete");
    assertThat(tab.link(IMAGE)).isHidden();
    assertThat(redis.call("EXISTS", IMAGE)).isEqualTo(":0\r\n");
  }

  @Test
  void editsEachKindOfCollection() {
    redis.query(
        "HSET", "user:1", "name", "Ann", "email", "ann@example.com", "bio", "y".repeat(20_000));
    redis.query("HSETEX", "user:1", "EX", 7200, "FIELDS", 1, "token", IMAGE);
    redis.query("RPUSH", "jobs", "resize", "send");
    redis.query("ZADD", "scores", 10, "ann", 20, "bob");
    redis.query("XADD", "orders", "1700000000000-0", "item", "knife", "price", "79.00");
    redis.query("XGROUP", "CREATE", "orders", "billing", 0);
    tab = chromium.open(console.port(), "keys?key=user:1");

    assertThat(row("token")).containsText(IMAGE + "2 h");
    assertThat(row("bio")).containsText("Cut: 19.5 KB in all");
    press("Ann", "Edit");
    submit("Save", "Value", "Anna");
    tab.button("Add field").click();
    submit("Add", "Field", "city", "Value", "Oslo");
    assertThat(row("city")).containsText("Oslo");
    tab.photograph("keys-hash");
    delete("token");
    assertThat(redis.query("HGET", "user:1", "name").payload()).isEqualTo("Anna");

    tab.link("jobs").click();
    press("send", "Edit");
    submit("Save", "Value", "mail");
    assertThat(row("mail")).isVisible();
    redis.query("LPUSH", "jobs", "urgent");
    press("resize", "Delete");
    tab.answer("Delete");
    assertThat(tab.alert()).containsText("The item has moved or changed");
    tab.button("Add item").click();
    submit("Add", "Value", "archive");
    assertThat(row("urgent")).isVisible();
    delete("resize");
    assertThat(redis.call("LRANGE", "jobs", 0, -1))
        .isEqualTo(RespClient.encode("urgent", "mail", "archive"));

    tab.link("scores").click();
    press("ann", "Edit");
    submit("Save", "Score", "inf");
    tab.button("Add member").click();
    submit("Add", "Member", "cy", "Score", "1.5");
    assertThat(row("cy")).isVisible();
    delete("bob");
    assertThat(redis.call("ZRANGE", "scores", 0, -1, "WITHSCORES"))
        .isEqualTo(RespClient.encode("cy", "1.5", "ann", "inf"));

    tab.link("orders").click();
    assertThat(tab.rows("Consumer groups")).containsText("billing");
    tab.button("Add entry").click();
    tab.answer("Another field");
    submit("Add", "Field 1", "item", "Value 1", "board", "Field 2", "price", "Value 2", "24.50");
    assertThat(row("board")).containsText("price24.50");
    tab.photograph("keys-stream");
    delete("knife");

    tab.button("New key").click();
    tab.field("Holds a").selectOption("set");
    tab.photograph("keys-new");
    submit("Create", "Name", "tags", "Member", "red");
    assertThat(tab.link("tags")).isVisible();
    tab.button("Add member").click();
    submit("Add", "Member", "green");
    assertThat(row("green")).isVisible();
    delete("red");
    tab.button("Expire").click();
    submit("Set TTL", "Expires in", "172800");
    assertThat(tab.rows("Keys").filter(withText("tags"))).containsText("2 d");
    assertThat(redis.call("SMEMBERS", "tags")).isEqualTo(RespClient.encode("green"));
  }

  @Test
  void searchesInStretchesThatCanBeStopped() {
    redis.pipeline(IntStream.range(0, 400).mapToObj(i -> List.of("SET", "user:" + i, i)).toList());
    redis.pipeline(
        IntStream.range(0, 150).mapToObj(i -> List.of("RPUSH", "log", "#" + i)).toList());
    tab = chromium.open(console.port(), "keys");

    assertThat(tab.button("Find more")).isVisible();
    var held = new ArrayList<Route>();
    tab.page().route("**/api/keys/find", held::add);
    tab.button("Find more").click();
    tab.page().waitForCondition(() -> !held.isEmpty());
    tab.button("Stop").click();
    held.getFirst().resume();
    tab.page().unrouteAll();
    tab.button("Find more").click();
    assertThat(tab.rows("Keys").nth(199)).isAttached();

    search("user:39?");
    assertThat(tab.rows("Keys")).hasCount(10);
    search("log");
    assertThat(tab.rows("Items")).hasCount(100);
    tab.button("Next").click();
    assertThat(tab.rows("Items").first()).containsText("#100");
    tab.button("Previous").click();
    assertThat(tab.rows("Items")).hasCount(100);
  }

  @Test
  void neverTakesAKeyForItsNamesakeInAnotherDatabase() {
    redis.query("SET", "k", "of 0");
    redis.query("SELECT", 1);
    redis.query("SET", "k", "of 1");
    tab = chromium.open(console.port(), "keys?key=k");
    assertThat(tab.field("Value")).hasValue("of 0");

    tab.field("Database").fill("1");
    assertThat(tab.page()).hasURL(Pattern.compile("#/keys$"));
    tab.link("k").click();
    assertThat(tab.field("Value")).hasValue("of 1");
    tab.page().reload();
    assertThat(tab.field("Value")).hasValue("of 1");

    tab.button("Delete key").press("Enter");
    assertThat(tab.dialog()).containsText("k in database 1");
    tab.page().keyboard().press("Enter");
    assertThat(tab.button("Delete key")).isFocused();
    tab.button("Delete key").click();
    assertThat(tab.dialog()).isVisible();
    tab.page().goBack();
    assertThat(tab.dialog()).isHidden();
    tab.page().goBack();
    assertThat(tab.field("Value")).hasValue("of 0");
    assertThat(tab.field("Database")).hasValue("0");
    assertThat(redis.call("EXISTS", "k")).isEqualTo(":1\r\n");
  }

  @Test
  void showsARestrictedUserOnlyItsOwnKeys() {
    redis.query("MSET", "app:1", "mine", "secret", "hidden");
    // So many that the page must ask several times to get past them.
    redis.query("EVAL", "for i = 1, 12000 do redis.call('SET', i, '') end", 0);
    redis.query("ACL", "SETUSER", "default", "resetkeys", "%R~app:*");
    tab = chromium.open(console.port(), "keys?key=secret");

    assertThat(tab.alert()).containsText("NOPERM");
    assertThat(tab.role(AriaRole.HEADING, "1 key")).isVisible();
    tab.link("app:1").click();
    assertThat(tab.field("Value")).hasValue("mine");
    tab.button("Save").click();
    assertThat(tab.alert()).containsText("NOPERM");
  }

  private void search(String pattern) {
    tab.field("Name or pattern").fill(pattern);
    tab.button("Search").click();
  }

  /// Fills in the open dialog, and presses its button.
  private void submit(String button, String... labelsAndValues) {
    for (int i = 0; i < labelsAndValues.length; i += 2) {
      tab.field(labelsAndValues[i]).fill(labelsAndValues[i + 1]);
    }
    tab.answer(button);
  }

  private void delete(String item) {
    press(item, "Delete");
    tab.answer("Delete");
    assertThat(row(item)).isHidden();
  }

  private void press(String item, String button) {
    row(item).getByRole(AriaRole.BUTTON).filter(withText(button)).click();
  }

  private Locator row(String text) {
    return tab.rows("Items").filter(withText(text));
  }

  private static Locator.FilterOptions withText(String text) {
    return new Locator.FilterOptions().setHasText(Pattern.compile(text));
  }
}
