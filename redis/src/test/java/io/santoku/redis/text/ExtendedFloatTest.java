package io.santoku.redis.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The expected values are those of `INCRBYFLOAT` in Redis 7.4 on x86-64.
class ExtendedFloatTest {
  @ParameterizedTest
  @CsvSource({
    "0.1, 0.2, 0.3",
    "10.5, 0.1, 10.6",
    "1000, 0.1, 1000.09999999999999998",
    "5.0e3, 2.0E+2, 5200",
    "+.5, 1., 1.5",
    "0x1.8p1, -0XA, -7",
    "0, -123456.789, -123456.78900000000000148",
    "0, 1e30, 1000000000000000000024696061952",
    "0, 1e-17, 0.00000000000000001",
    "0, -1e-18, 0",
    "-0, -0, 0",
    "0, 1e-4950, 0",
    "1, 0e99999999999999999999, 1",
    "1e4932, -1e4932, 0",
  })
  void addsAndPrintsAsRedisDoes(String left, String right, String sum) {
    assertThat(parse(left).plus(parse(right)).format()).asString(ISO_8859_1).isEqualTo(sum);
  }

  @ParameterizedTest
  @CsvSource({
    "18446744073709551616, 1, 18446744073709551616",
    "18446744073709551616, 3, 18446744073709551620",
    "-18446744073709551616, -3, -18446744073709551620",
    "0, 18446744073709551617.000000000000000000001, 18446744073709551618",
    "0, 0x1p-18, 0.00000381469726562",
    "0, 0x3p-18, 0.00001144409179688",
  })
  void roundsOnlyExactTiesToEven(String left, String right, String sum) {
    assertThat(parse(left).plus(parse(right)).format()).asString(ISO_8859_1).isEqualTo(sum);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "", " 1", "1 ", "1\0", ".", "-", "+-1", "1e", "1e+", "e1", "1.2.3", "1f", "0x", "0x1p",
        "1p1", "nan", "infi"
      })
  void refusesMalformedText(String text) {
    assertThat(parse(text)).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1.2e4932",
        "1e-4951",
        "0x1p16384",
        "0x1.ffffffffffffffffp16383",
        "0x1p-16446",
        "1e99999999999999999999",
        "1e-99999999999999999999",
        "0x1p99999999999"
      })
  void refusesNumbersOutOfRange(String text) {
    assertThat(parse(text)).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"0x1.fffffffffffffffeffp16383", "0x1.000001p-16446"})
  void acceptsNumbersThatRoundIntoRange(String text) {
    assertThat(parse(text).isFinite()).isTrue();
  }

  @Test
  void limitsTheLengthOfTheText() {
    assertThat(parse("0".repeat(5_118) + "1").format()).containsExactly('1');
    assertThat(parse("0".repeat(5_119) + "1")).isNull();
  }

  @ParameterizedTest
  @CsvSource({"1e4932, 1e4932", "inf, 1", "1, -Infinity", "+INF, -inf"})
  void sumsMayBeInfiniteOrUndefined(String left, String right) {
    assertThat(parse(left).plus(parse(right)).isFinite()).isFalse();
  }

  private static ExtendedFloat parse(String text) {
    return ExtendedFloat.parse(text.getBytes(ISO_8859_1));
  }
}
