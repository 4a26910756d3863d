package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Info;
import io.santoku.wire.Keys;
import io.santoku.wire.ManualClock;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ExpiryTest {
  private final ManualClock clock = new ManualClock();
  @AutoClose private final ServerUnderTest server = ServerUnderTest.start(clock);
  private final RespClient client = server.connect();

  @Test
  void aKeyLivesThroughItsLastMillisecond() {
    client.call("SET", "k", "v", "PX", 1000);

    clock.advance(Duration.ofSeconds(1));
    assertThat(client.query("GET", "k").text()).isEqualTo("v");
    clock.advance(Duration.ofMillis(1));
    assertThat(client.query("GET", "k").isNull()).isTrue();
  }

  @Test
  void keysThatNobodyReadsExpireAndFreeTheirMemory() {
    Keys.fill(client, "soon:", 5000, "x".repeat(1000), "EX", 10);
    Keys.fill(client, "later:", 100, "v", "EX", 1000);

    clock.advance(Duration.ofSeconds(11));
    eventually(() -> {
      Info info = Info.of(client);
      assertThat(info.number("expired_keys")).isEqualTo(5000);
      assertThat(info.number("used_memory")).isLessThan(1 << 20);
    });
    assertThat(client.query("DBSIZE").asLong()).isEqualTo(100);
  }

  @Test
  void aWatchedKeyThatExpiresFailsTheTransaction() {
    client.call("SET", "k", "v", "EX", 10);
    client.call("WATCH", "k");
    clock.advance(Duration.ofSeconds(11));

    client.call("MULTI");
    assertThat(client.query("EXEC").isNull()).isTrue();
  }

  @Test
  void aKeyThatExpiredBeforeItWasWatchedDoesNot() {
    client.call("SET", "k", "v", "EX", 10);
    clock.advance(Duration.ofSeconds(11));
    client.call("WATCH", "k");
    eventually(() -> assertThat(Info.of(client).number("expired_keys")).isOne());

    client.call("MULTI");
    assertThat(client.query("EXEC")).isEqualTo(Resp.array(List.of()));
  }
}
