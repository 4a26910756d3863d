package io.santoku.redis.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The expected values are those of scores in Redis 8.8.
class DoublesTest {
  private final Allocator allocator = new Allocator();
  private final GrowableBuffer buffer = new GrowableBuffer(allocator);
  private final long scratch = buffer.extend(64);

  @AfterEach
  void free() {
    buffer.close();
    allocator.close();
  }

  @ParameterizedTest
  @CsvSource({
    "-0.0, -0",
    "00012, 12",
    ".5, 0.5",
    "0x1p-2, 0.25",
    "0x10, 16",
    "+INFINITY, inf",
    "-inf, -inf",
    "4611686018427387904, 4611686018427387904",
    "9223372036854775807, 9223372036854776000",
    "1e19, 1e+19",
    "1e23, 99999999999999990000000",
    "0.000001, 0.000001",
    "0.000123456, 1.23456e-4",
    "1234.5678901234, 1234.5678901234",
    "12345.678901234567, 1.2345678901234567e+4",
    "5e-324, 5e-324"
  })
  void aNumberIsPrintedInItsUsualForm(String text, String printed) {
    assertThat(print(Doubles.parse(scratch, put(text)))).isEqualTo(printed);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-", ".", "1 ", "nan", "infi", "0x", "1e", "1d", "+-1", "1.2.3"})
  void otherTextIsRefused(String text) {
    assertThat(Doubles.parse(scratch, put(text))).isNaN();
    assertThat(Doubles.parseLeniently(scratch, put(text))).isNaN();
  }

  @ParameterizedTest
  @CsvSource({"'', 0", "' 1', 1", "1e400, inf", "1e-400, 0"})
  void aBoundMayBeWhatAScoreMayNot(String text, String bound) {
    assertThat(Doubles.parse(scratch, put(text))).isNaN();
    assertThat(print(Doubles.parseLeniently(scratch, put(text)))).isEqualTo(bound);
  }

  @Test
  void everyDoubleReadsBackAsItself() {
    new SplittableRandom(1)
        .longs(20_000)
        .mapToDouble(Double::longBitsToDouble)
        .filter(Double::isFinite)
        .forEach(value -> assertThat(Doubles.parse(scratch, put(print(value)))).isEqualTo(value));
  }

  private int put(String text) {
    Memory.copy(text.getBytes(ISO_8859_1), 0, scratch, text.length());
    return text.length();
  }

  private String print(double value) {
    return new Slice()
        .wrap(scratch, (int) (DoublePrinter.write(scratch, value) - scratch))
        .toString();
  }
}
