package io.santoku.wire.behaviour;

import static io.santoku.wire.Payload.hex;
import static io.santoku.wire.Payload.seal;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.ManualClock;
import io.santoku.wire.Payload;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class DumpTest {
  private static final Resp BAD_FORMAT = Resp.error("ERR Bad data format");
  private static final Resp BAD_FOOTER =
      Resp.error("ERR DUMP payload version or checksum are wrong");

  private final ManualClock clock = new ManualClock();
  @AutoClose private final ServerUnderTest server = ServerUnderTest.start(clock);
  private final RespClient client = server.connect();

  static Stream<Payload> payloads() {
    return Stream.concat(Payload.OF_REDIS.stream(), Stream.of(Payload.OF_VALKEY));
  }

  @ParameterizedTest
  @MethodSource("payloads")
  void everyFormIsReadAndSurvivesADump(Payload payload) {
    assertThat(restore("first", payload.sealed())).isEqualTo(Resp.OK);
    assertThat(restore("second", dump("first"))).isEqualTo(Resp.OK);

    assertThat(payload.isHeldBy("first", client)).isTrue();
    assertThat(payload.isHeldBy("second", client)).isTrue();
  }

  @ParameterizedTest
  @MethodSource("payloads")
  void aDamagedValueIsRefusedWithoutAChangeOrElseIsSound(Payload payload) {
    String body = payload.body();
    client.call("SET", "k", "old");
    for (int length = 0; length < body.length(); length++) {
      assertThat(restore("k", seal(body.substring(0, length), payload.version())))
          .isEqualTo(BAD_FORMAT);
    }

    var random = new SplittableRandom(body.hashCode());
    for (int round = 0; round < 300; round++) {
      var damaged = new StringBuilder(body);
      for (int left = random.nextInt(1, 3); left > 0; left--) {
        damaged.setCharAt(random.nextInt(body.length()), (char) random.nextInt(256));
      }
      Resp reply = restore("k", seal(damaged.toString(), payload.version()));
      if (reply.isError()) {
        assertThat(reply.text()).startsWith(BAD_FORMAT.text());
        assertThat(client.query("GET", "k").text()).isEqualTo("old");
      } else {
        Resp again = client.query("DUMP", "k");
        // It is null if the damage has put every field's deadline in the past.
        assertThat(again.isNull() ? Resp.OK : restore("k", again.text())).isEqualTo(Resp.OK);
        client.call("SET", "k", "old");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "an empty list, 01 00",
    "a count of 2^63, 01 81 80 00 00 00 00 00 00 00 01 61",
    "a string of 4 GB, 00 80 ff ff ff ff 61",
    "two bytes said to expand to 256 MB, 00 c3 02 80 10 00 00 00 00 61",
    "a match before the start, 00 c3 02 03 20 00",
    "a member twice, 02 02 01 61 01 61",
    "a field twice, 04 02 01 61 00 01 61 00",
    "a score that is no number, 03 01 01 61 fd",
    "an intset out of order, 0b 0c 02 00 00 00 02 00 00 00 02 00 01 00",
    "a field without a value, 10 0a 0a 00 00 00 01 00 81 61 02 ff",
    "an unknown type, 63 00"
  })
  void anImpossibleValueIsRefused(String fault, String body) {
    assertThat(restore("k", seal(hex(body), 12))).as(fault).isEqualTo(BAD_FORMAT);
    assertThat(client.query("DBSIZE").asLong()).isZero();
  }

  @Test
  void aModulesValueIsRefusedByName() {
    assertThat(restore("k", seal(hex("07 81 45 e2 52 38 df 91 2c 03 00"), 12)).text())
        .isEqualTo("ERR Bad data format: the module type 'ReJSON-RL' is not supported");
  }

  @Test
  void aWrongChecksumOrAnUnknownVersionIsRefused() {
    String sound = seal(hex("00 01 61"), 12);

    assertThat(restore("k", sound.replace('a', 'b'))).isEqualTo(BAD_FOOTER);
    assertThat(restore("k", seal(hex("00 01 61"), 15))).isEqualTo(BAD_FOOTER);
    assertThat(restore("k", "")).isEqualTo(BAD_FOOTER);
  }

  @Test
  void aValueMayNotExpandBeyondTheMemoryLimit() {
    client.call("SETRANGE", "zeros", 32 << 20, "x");
    String payload = dump("zeros");
    client.call("DEL", "zeros");
    client.call("CONFIG", "SET", "maxmemory", "16mb");

    assertThat(restore("zeros", payload).text()).startsWith("OOM the value expands to more than");
    assertThat(client.query("DBSIZE").asLong()).isZero();
  }

  @Test
  void optionsSetTheDeadlineAndTheUse() {
    client.call("SET", "k", "v");
    String payload = dump("k");

    assertThat(client.query("RESTORE", "k", 0, payload).text()).startsWith("BUSYKEY");
    client.call("RESTORE", "k", 5_000, payload, "REPLACE", "IDLETIME", 100);
    assertThat(client.query("OBJECT", "IDLETIME", "k").asLong()).isEqualTo(100);
    assertThat(client.query("PTTL", "k").asLong()).isEqualTo(5_000);

    client.call("CONFIG", "SET", "maxmemory-policy", "allkeys-lfu");
    client.call("RESTORE", "k", 0, payload, "REPLACE", "FREQ", 77);
    assertThat(client.query("OBJECT", "FREQ", "k").asLong()).isEqualTo(77);
    assertThat(client.query("PTTL", "k").asLong()).isEqualTo(-1);

    assertThat(client.query("RESTORE", "k", 1, payload, "REPLACE", "ABSTTL")).isEqualTo(Resp.OK);
    assertThat(client.query("EXISTS", "k").asLong()).isZero();
  }

  @Test
  void restoredFieldsExpireOnTime() {
    client.call("HSET", "k", "brief", 1, "lasting", 2);
    client.call("HEXPIRE", "k", 10, "FIELDS", 1, "brief");
    String payload = dump("k");
    restore("before", payload);
    clock.advance(Duration.ofSeconds(11));
    restore("after", payload);

    assertThat(client.query("HKEYS", "before").texts()).containsExactly("lasting");
    assertThat(client.query("HKEYS", "after").texts()).containsExactly("lasting");
  }

  private String dump(String key) {
    return client.query("DUMP", key).text();
  }

  private Resp restore(String key, String payload) {
    return client.query("RESTORE", key, 0, payload, "REPLACE");
  }
}
