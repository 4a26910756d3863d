package io.santoku.tarantool.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ModulesTest {
  @AutoClose private final ApplicationFixture app = new ApplicationFixture().start(null);

  @BeforeAll
  void requireModules() {
    app.eval(
        """
        for name in ('clock decimal digest fun json log msgpack uuid yaml'):gmatch('%S+') do
          _G[name] = require(name)
        end
        """);
  }

  /// Each row is an expression, and its values as a JSON array or else its error.
  @ParameterizedTest
  @CsvFileSource(resources = "modules.txt", delimiterString = " ==> ", quoteCharacter = '`')
  void expressionsGiveWhatTarantoolGives(String expression, String expected) {
    assertThat(
            app.eval(
                "local succeeded, values = pcall(function() return {%s} end) ".formatted(expression)
                    + "return succeeded and json.encode(values) or tostring(values)"))
        .containsExactly(expected);
  }

  @Test
  void everyKindOfValueComesBackAsItWent() {
    var values = new ArrayList<Object>();
    for (int bits = 0; bits < 63; bits++) {
      values.addAll(List.of(1L << bits, (1L << bits) - 1, -(1L << bits), -(1L << bits) - 1));
    }
    for (int length : List.of(0, 31, 32, 255, 256, 65_535, 65_536)) {
      values.add("x".repeat(length));
    }
    values.addAll(
        List.of(
            Long.MIN_VALUE,
            BigInteger.TWO.pow(64).subtract(BigInteger.ONE),
            0.1,
            true,
            false,
            new BigDecimal("-1.50"),
            UUID.randomUUID(),
            List.of(),
            Map.of(),
            Map.of(1L, "one")));
    values.add(null);
    assertThat(app.eval("return ...", values.toArray())).isEqualTo(values);
  }

  @ParameterizedTest
  @CsvSource({
    "cb fffd800000001000, nan",
    "cb 7ffd800000001000, nan",
    "cb fff0000000000001, nan",
    "ca ffcaffff, nan",
    "ca 7fec0000, nan",
    "cb fff0000000000000, -inf",
    "ca 7f800000, inf",
    "cb 7fefffffffffffff, 1.7976931348623e+308",
    "ca ff7fffff, -3.4028234663853e+38"
  })
  void noBitsOfAFloatCanPassForAnotherType(String hex, String text) {
    assertThat(
            app.eval(
                "local x = msgpack.decode((...):fromhex()) return type(x), type(-x), tostring(x)",
                hex.replace(" ", "")))
        .containsExactly("number", "number", text);
  }

  @Test
  void everyTruncationOfAMessageIsRefused() {
    assertThat(
            app.eval(
                """
                local whole = msgpack.encode({1.5, 2^40, -300, 'text', {a = decimal.new(1)}, uuid.new()})
                for size = 0, #whole - 1 do
                  if pcall(msgpack.decode, whole:sub(1, size)) then return size end
                end
                """))
        .isEmpty();
  }

  @Test
  void aValueThatCannotBeSentIsAnError() {
    assertThatThrownBy(() -> app.eval("return print"))
        .hasMessage("unsupported Lua type 'function'");
    assertThatThrownBy(() -> app.eval("local t = {} t[1] = t return t"))
        .hasMessage("Too high nest level - 129");
  }
}
