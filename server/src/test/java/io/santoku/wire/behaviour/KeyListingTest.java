package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static io.santoku.wire.RespClient.encode;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Info;
import io.santoku.wire.Keys;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class KeyListingTest {
  @AutoClose private final ServerUnderTest server = ServerUnderTest.start();
  private final RespClient client = server.connect();
  private final Set<String> lasting = Set.copyOf(Keys.fill(client, "lasting:", 20_000, "v"));

  @Test
  void keysListsEveryLastingKeyOnceWhileOthersWrite() {
    whileTablesGrowAndShrink(() -> {
      List<String> found = client.query("KEYS", "lasting:*").texts();
      assertThat(found.size()).isEqualTo(lasting.size());
      assertThat(new HashSet<>(found)).isEqualTo(lasting);
    });
  }

  @Test
  void scanFindsEveryLastingKeyWhileOthersWrite() {
    whileTablesGrowAndShrink(() -> {
      var found = new HashSet<String>();
      String cursor = "0";
      do {
        Resp page = client.query("SCAN", cursor, "MATCH", "lasting:*", "COUNT", 200);
        cursor = page.get(0).text();
        found.addAll(page.get(1).texts());
      } while (!cursor.equals("0"));
      assertThat(found).isEqualTo(lasting);
    });
  }

  @Test
  void aClientThatLeavesInTheMiddleOfKeysLeavesNothingBehind() {
    try (RespClient leaver = server.connect()) {
      leaver.sendRaw(encode("PING") + encode("KEYS", "*").repeat(1000));
      assertThat(leaver.staysSilentFor(Duration.ofSeconds(30))).isFalse();
    }

    eventually(() -> assertThat(Info.of(client).number("connected_clients")).isOne());
    assertThat(client.query("FLUSHALL")).as("a command that needs every lock").isEqualTo(Resp.OK);
  }

  private void whileTablesGrowAndShrink(Runnable check) {
    RespClient writer = server.connect();
    var writing =
        CompletableFuture.runAsync(() -> {
          List<String> passing = Keys.fill(writer, "passing:", 60_000, "v");
          writer.pipeline(passing.stream().map(key -> List.of("DEL", key)).toList());
        });
    do {
      check.run();
    } while (!writing.isDone());
    writing.join();
  }
}
