package io.santoku.wire.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class KeyspaceEventsTest {
  @AutoClose
  private final ServerUnderTest server = ServerUnderTest.start("notify-keyspace-events EA");

  private final RespClient writer = server.connect();
  private final RespClient subscriber = server.connect();

  @BeforeEach
  void subscribe() {
    subscriber.call("PSUBSCRIBE", "__key*");
  }

  @Test
  void aCommandGivesAnEventForEachThingThatItDoes() {
    writer.sendRaw("SET a 1 EX 100\r\nRENAME a b\r\nMOVE b 1\r\nRPUSH l x\r\nLPOP l\r\n");

    assertThat(events(8))
        .containsExactly(
            "0__:set a",
            "0__:expire a",
            "0__:rename_from a",
            "0__:rename_to b",
            "0__:move_from b",
            "1__:move_to b",
            "0__:rpush l",
            "0__:lpop l");
    assertThat(events(1)).containsExactly("0__:del l");
  }

  @Test
  void aKeyThatNobodyReadsIsReportedWhenItExpires() {
    writer.call("CONFIG", "SET", "notify-keyspace-events", "Ex");
    writer.call("SET", "k", "v", "PX", 1);

    assertThat(events(1)).containsExactly("0__:expired k");
  }

  @Test
  void newKeysAndMissesAreReportedOnlyWhenNamed() {
    writer.sendRaw(
        "GET quiet\r\nCONFIG SET notify-keyspace-events Knm\r\nSET k 1\r\nSET k 2\r\nGET lost\r\n");

    assertThat(subscriber.read().texts()).endsWith("__keyspace@0__:k", "new");
    assertThat(subscriber.read().texts()).endsWith("__keyspace@0__:lost", "keymiss");
  }

  @Test
  void theSettingIsPrintedInOneOrderAndRefusesUnknownLetters() {
    writer.call("CONFIG", "SET", "notify-keyspace-events", "KEmngx");

    assertThat(writer.call("CONFIG", "SET", "notify-keyspace-events", "KQ"))
        .contains("Invalid event class");
    assertThat(writer.query("CONFIG", "GET", "notify-keyspace-events").texts()).endsWith("gxnKEm");
  }

  private List<String> events(int count) {
    return subscriber.read(count).stream()
        .map(message ->
            message.get(2).text().replace("__keyevent@", "") + " " + message.get(3).text())
        .toList();
  }
}
