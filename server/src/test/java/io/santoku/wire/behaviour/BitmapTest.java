package io.santoku.wire.behaviour;

import static io.santoku.wire.Payload.hex;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Compares the commands on bits with a plain set of bits.
class BitmapTest {
  private static final int BITS = 400;

  @AutoClose private final ServerUnderTest server = ServerUnderTest.start();
  private final RespClient client = server.connect();
  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void fieldsOfAnyWidthAndPlaceAreWrittenCountedAndFound() {
    var model = new BitSet();
    client.call("SETBIT", "k", BITS - 1, 0);
    for (int round = 0; round < 500; round++) {
      int width = random.nextInt(1, Long.SIZE + 1);
      int offset = random.nextInt(BITS - width + 1);
      long value = random.nextBoolean() ? random.nextLong() : random.nextInt(-1, 1);
      long old = model.get(offset) ? -1 : 0;
      for (int i = 0; i < width; i++) {
        old = old << 1 | (model.get(offset + i) ? 1 : 0);
        model.set(offset + i, (value >>> (width - 1 - i) & 1) == 1);
      }
      assertThat(client.query("BITFIELD", "k", "SET", "i" + width, offset, value).get(0).asLong())
          .isEqualTo(old);

      int first = random.nextInt(BITS);
      int last = random.nextInt(first, BITS);
      int clear = model.nextClearBit(first);
      assertThat(client.query("BITCOUNT", "k", first, last, "BIT").asLong())
          .isEqualTo(model.get(first, last + 1).cardinality());
      assertThat(client.query("BITPOS", "k", 0, first, last, "BIT").asLong())
          .isEqualTo(clear <= last ? clear : -1);
    }
  }

  /// The three sources hold every combination of bits, and the first is a byte longer.
  @ParameterizedTest
  @CsvSource({
    "AND, 0100",
    "OR, 7FFF",
    "XOR, 69FF",
    "DIFF, 08FF",
    "DIFF1, 7000",
    "ANDOR, 0700",
    "ONE, 68FF"
  })
  void operationsFollowTheirTruthTables(String operation, String expectedHex) {
    client.call("MSET", "a", hex("0f ff"), "b", hex("33"), "c", hex("55"));

    assertThat(client.query("BITOP", operation, "a", "a", "b", "c").asLong()).isEqualTo(2);
    assertThat(client.query("BITFIELD_RO", "a", "GET", "u16", 0).get(0).asLong())
        .isEqualTo(HexFormat.fromHexDigits(expectedHex));
  }

  @Test
  void aMalformedStepStopsThoseBeforeIt() {
    assertThat(client.query("BITFIELD", "k", "SET", "u8", 0, 1, "GET", "u64", 0).text())
        .startsWith("ERR Invalid bitfield type");
    assertThat(
            client.query("BITFIELD", "k", "SET", "u8", 0, 1, "SET", "i64", 4294967295L, 1).text())
        .startsWith("ERR string exceeds maximum allowed size");
    assertThat(client.query("EXISTS", "k").asLong()).isZero();
  }
}
