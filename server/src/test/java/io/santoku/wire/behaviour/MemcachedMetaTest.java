package io.santoku.wire.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.ManualClock;
import io.santoku.wire.MemcachedSocket;
import io.santoku.wire.ServerUnderTest;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class MemcachedMetaTest {
  private final ManualClock clock = new ManualClock();
  @AutoClose private final ServerUnderTest server = ServerUnderTest.startWithMemcached(clock);
  private final MemcachedSocket client = server.connectMemcached();

  @Test
  void flagsAreAnsweredInTheirOwnOrder() {
    assertThat(client.call("ms k 2 F9 T100 Oone k", "hi")).isEqualTo("HD Oone kk");

    assertThat(
            client.converse(
                "mg k h u", "mg k s f v h  Otwo t T50", "mg k T20 t h", "mg no s Othree k"))
        .containsExactly("HD h0", "VA 2 s2 f9 h0 Otwo t100", "hi", "HD t20 h1", "EN Othree kno");
  }

  @Test
  void quietHidesOnlyTheUsualAnswer() {
    assertThat(
            client.converse(
                "mg k v q",
                "ms k 1 q",
                "1",
                "ms k 1 q ME",
                "2",
                "ma k q",
                "mg k v q",
                "md k q",
                "md k q",
                "mg k q !"))
        .containsExactly("NS", "VA 1", "2", "NF", "CLIENT_ERROR invalid flag");
  }

  @Test
  void aBadFlagTakesItsValueWithIt() {
    assertThat(client.converse("ms k 9 MZ", "flush_all", "ms k 1 T1 T2", "v"))
        .containsExactly("CLIENT_ERROR invalid mode for ms M token", "CLIENT_ERROR duplicate flag");
  }

  @Test
  void aBase64KeyMayHoldAnyBytes() {
    assertThat(client.call("ms YSBiCg== 1 b k", "v")).isEqualTo("HD kYSBiCg== b");
    assertThat(server.connect().query("GET", "a b\n").text()).isEqualTo("v");
    assertThat(client.call("me YSBiCg== b")).startsWith("ME YSBiCg== exp=-1 ");
    assertThat(client.call("mg YSB b")).isEqualTo("CLIENT_ERROR error decoding key");
  }

  @Test
  void arithmeticCreatesCountsAndCompares() {
    assertThat(client.converse("ma n", "ma n N60 J10 v t", "ma n MD D3 T90 t v", "ma n C1"))
        .containsExactly("NF", "VA 2 t60", "10", "VA 1 t90", "7", "EX");
  }

  @Test
  void quietArithmeticStillSaysThatItHasCreatedItsCounter() {
    assertThat(client.converse("ma n q N0 J5 v", "ma n q N0 J5 v", "mg n v"))
        .containsExactly("VA 1", "5", "VA 1", "6");
  }

  @Test
  void anEmptyValueIsNoNumberWhateverTheToken() {
    assertThat(client.converse("ms n 0", "", "ma n C1"))
        .containsExactly("HD", "CLIENT_ERROR cannot increment or decrement non-numeric value");
  }

  @Test
  void aTokenOfZeroIsNotAnOldOne() {
    assertThat(client.converse("ms k 3", "new", "ms k 4 I C0", "late", "mg k v"))
        .containsExactly("HD", "EX", "VA 3", "new");
  }

  @Test
  void oneClientWinsAMissingOrAgeingItem() {
    assertThat(client.converse("mg k s N30", "mg k s N30", "ms k 1 T100", "v", "mg k R30"))
        .containsExactly("HD s0 W", "HD s0 Z", "HD", "HD");

    clock.advance(Duration.ofSeconds(80));
    assertThat(client.converse("mg k R30", "mg k R30")).containsExactly("HD W", "HD Z");
  }

  @Test
  void anInvalidatedItemIsServedStaleUntilItsWinnerStores() {
    String before = client.call("ms k 3 c", "old").substring("HD c".length());

    assertThat(client.converse("md k I T30", "mg k v t", "mg k"))
        .containsExactly("HD", "VA 3 t30 X W", "old", "HD Z X");
    assertThat(
            client.converse(
                "ms k 4 C" + before, "late", "ms k 4 I T99 C" + before, "late", "mg k v t"))
        .containsExactly("EX", "HD", "VA 4 t30 Z X", "late");
    assertThat(client.converse("ms k 3", "new", "mg k v")).containsExactly("HD", "VA 3", "new");
  }
}
