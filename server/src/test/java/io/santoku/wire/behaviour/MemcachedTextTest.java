package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.ManualClock;
import io.santoku.wire.MemcachedSocket;
import io.santoku.wire.ServerUnderTest;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class MemcachedTextTest {
  private final ManualClock clock = new ManualClock();
  @AutoClose private final ServerUnderTest server = ServerUnderTest.startWithMemcached(clock);
  private final MemcachedSocket client = server.connectMemcached();

  @Test
  void eachStorageCommandHasItsCondition() {
    assertThat(
            client.converse(
                "replace k 0 0 1",
                "a",
                "append k 0 0 1",
                "a",
                "add k 4294967295 0 1",
                "b",
                "add k 0 0 1",
                "x"))
        .containsExactly("NOT_STORED", "NOT_STORED", "STORED", "NOT_STORED");
    assertThat(client.converse("append k 1 0 1", "c", "prepend k 2 0 1", "a", "get k"))
        .containsExactly("STORED", "STORED", "VALUE k 4294967295 3", "abc", "END");
    assertThat(client.converse("replace k 7 0 0", "", "get k", "delete k", "delete k"))
        .containsExactly("STORED", "VALUE k 7 0", "", "END", "DELETED", "NOT_FOUND");
  }

  @Test
  void aTokenSurvivesATouchAndSwapsOnce() {
    client.call("set k 0 0 1", "a");
    String token = client.converse("gets k").getFirst().substring("VALUE k 0 1 ".length());

    assertThat(client.converse("gats 100 k")).containsExactly("VALUE k 0 1 " + token, "a", "END");
    assertThat(client.call("cas k 0 0 1 " + token, "b")).isEqualTo("STORED");
    assertThat(client.call("cas k 0 0 1 " + token, "c")).isEqualTo("EXISTS");
    assertThat(client.call("cas other 0 0 1 " + token, "c")).isEqualTo("NOT_FOUND");
  }

  @Test
  void countersAreUnsignedAndKeepTheirFlags() {
    client.call("set n 5 0 20", "18446744073709551614");

    assertThat(client.converse("incr n 1", "incr n 11", "decr n 1", "decr n 99", "get n"))
        .containsExactly("18446744073709551615", "10", "9", "0", "VALUE n 5 1", "0", "END");
    assertThat(client.call("incr n 18446744073709551616"))
        .isEqualTo("CLIENT_ERROR invalid numeric delta argument");
    assertThat(client.converse("set n 0 0 2", "-1", "incr n 1"))
        .endsWith("CLIENT_ERROR cannot increment or decrement non-numeric value");
  }

  @Test
  void anExpiryIsRelativeUpToThirtyDaysAndAUnixTimeBeyond() {
    long now = clock.millis() / 1000;
    client.converse(
        "set relative 0 2592000 1",
        "v",
        "set past 0 2592001 1",
        "v",
        "set negative 0 -1 1",
        "v",
        "set absolute 0 " + (now + 10) + " 1",
        "v");

    assertThat(client.converse("mg relative t", "mg past t", "mg negative t", "mg absolute t"))
        .containsExactly("HD t2592000", "EN", "EN", "HD t10");
    assertThat(client.call("touch relative 0")).isEqualTo("TOUCHED");
    clock.advance(Duration.ofDays(31));
    assertThat(client.converse("mg relative t", "mg absolute t")).containsExactly("HD t-1", "EN");
  }

  @Test
  void noreplySilencesErrorsToo() {
    assertThat(
            client.converse(
                "set k 0 0 1 noreply",
                "v",
                "incr k 1 noreply",
                "touch k x noreply",
                "delete no noreply",
                "get k"))
        .containsExactly("VALUE k 0 1", "v", "END");
  }

  @Test
  void requestsMayArriveAByteAtATime() {
    for (char next : "set k 1 0 2\r\n\r\n\r\nget  no k \r\nmg k s\n".toCharArray()) {
      client.send(String.valueOf(next));
      LockSupport.parkNanos(1_000_000);
    }
    String expected = "STORED\r\nVALUE k 1 2\r\n\r\n\r\nEND\r\nHD s2\r\n";
    assertThat(client.read(expected.length())).isEqualTo(expected);
  }

  @Test
  void aKeyHasAtMost250Bytes() {
    String key = "k".repeat(250);
    assertThat(
            client.converse(
                "set " + key + " 0 0 1", "v", "get " + key + " " + key + "k", "delete " + key))
        .containsExactly("STORED", "CLIENT_ERROR bad command line format", "DELETED");
  }

  @Test
  void theValueOfASetWhoseFlagsAreTooWideIsNotRunAsACommand() {
    assertThat(client.converse("set k 0 0 1", "v", "set k 4294967296 0 9", "flush_all", "mg k v"))
        .containsExactly("STORED", "CLIENT_ERROR bad command line format", "VA 1", "v");
  }

  @Test
  void anOversizedValueIsRefusedBeforeItArrivesAndTakesTheOldOneWithIt() {
    int limit = 1 << 20;
    assertThat(client.call("set k 0 0 " + limit, "v".repeat(limit))).isEqualTo("STORED");
    assertThat(client.call("append k 0 0 1", "v")).isEqualTo("NOT_STORED");

    assertThat(client.call("set k 0 0 " + (limit + 1)))
        .isEqualTo("SERVER_ERROR object too large for cache");
    assertThat(client.converse("\n".repeat(limit + 1), "get k")).containsExactly("END");

    server.connect().call("CONFIG", "SET", "memcached-max-item-size", "2mb");
    assertThat(client.call("set k 0 0 " + (limit + 1), "v".repeat(limit + 1))).isEqualTo("STORED");
  }

  @Test
  void onlyAListOfKeysMayBeLong() {
    client.call("set hit 0 0 1", "v");
    String misses = " a-key-that-is-missing".repeat(20_000);

    assertThat(client.converse("gat 100 hit" + misses + " hit"))
        .containsExactly("VALUE hit 0 1", "v", "VALUE hit 0 1", "v", "END");
    assertThat(client.converse("get hit" + misses + " " + "k".repeat(300) + misses + " hit"))
        .containsExactly("VALUE hit 0 1", "v", "CLIENT_ERROR bad command line format");

    client.send("x".repeat(8 << 10));
    assertThat(client.readLine()).isEqualTo("CLIENT_ERROR line too long");
    assertThat(client.isClosedNext()).isTrue();
  }

  @Test
  void aHugeGetWaitsForItsReader() {
    int keys = 200;
    String value = "v".repeat(500_000);
    client.call("set k 0 0 " + value.length(), value);
    MemcachedSocket other = server.connectMemcached();

    client.send("get" + " k".repeat(keys) + "\r\n");
    eventually(() -> assertThat(other.stats("stats").get("get_hits")).isNotEqualTo("0"));
    assertThat(other.staysSilent()).isTrue();
    assertThat(Integer.parseInt(other.stats("stats").get("get_hits"))).isLessThan(keys / 2);

    for (int i = 0; i < keys; i++) {
      assertThat(client.readLine()).isEqualTo("VALUE k 0 " + value.length());
      assertThat(client.read(value.length() + 2)).endsWith("v\r\n");
    }
    assertThat(client.readLine()).isEqualTo("END");
    assertThat(other.stats("stats")).containsEntry("get_hits", Integer.toString(keys));
  }

  @Test
  void aDelayedFlushHappensWhenItsTimeComesUnlessAnotherReplacesIt() {
    client.converse("flush_all 10", "flush_all 100", "set k 0 0 1", "v");

    clock.advance(Duration.ofSeconds(50));
    assertThat(client.staysSilent()).isTrue();
    assertThat(client.call("mg k")).isEqualTo("HD");

    clock.advance(Duration.ofSeconds(50));
    eventually(() -> assertThat(client.call("mg k")).isEqualTo("EN"));
  }

  @Test
  void statsCountSinceTheLastReset() {
    client.converse(
        "set old 0 0 1",
        "v",
        "stats reset",
        "set a:k 0 0 1",
        "v",
        "stats detail on",
        "get a:k a:no",
        "touch no 1");

    assertThat(client.stats("stats"))
        .containsEntry("cmd_set", "1")
        .containsEntry("cmd_get", "2")
        .containsEntry("get_misses", "1")
        .containsEntry("touch_misses", "1")
        .containsEntry("curr_items", "2");
    assertThat(client.converse("stats detail dump"))
        .containsExactly("PREFIX a get 2 hit 1 set 0 del 0", "END");
    assertThat(client.stats("stats settings")).containsEntry("item_size_max", "1048576");
  }

  @Test
  void cachedumpListsTheStringsThatATextClientCouldName() {
    client.call("set k 0 60 2", "hi");
    server.connect().call("SET", "two words", "v");
    server.connect().call("SADD", "set", "v");

    assertThat(client.converse("stats items", "stats cachedump 1 0", "stats cachedump 2 0"))
        .containsExactly(
            "STAT items:1:number 3",
            "END",
            "ITEM k [2 b; " + (clock.millis() / 1000 + 60) + " s]",
            "END",
            "END");
  }

  @Test
  void whatIsNotSpokenIsAnError() {
    assertThat(client.converse("", "GET k", "slabs reassign 1 2"))
        .containsExactly("ERROR", "ERROR", "CLIENT_ERROR slabs is not supported");

    client.send("POST / HTTP/1.1\r\nset k 0 0 1\r\nv\r\n");
    assertThat(client.isClosedNext()).isTrue();
    assertThat(server.connectMemcached().call("mg k")).isEqualTo("EN");
  }
}
