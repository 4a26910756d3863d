package io.santoku.lua;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The matcher in Lua against the one in C, and the estimate that chooses between them.
class PatternsTest {
  @AutoClose private final Interpreter interpreter = Interpreter.open();

  @ParameterizedTest
  @ValueSource(strings = {"1", "2", "3"})
  void randomCallsHaveTheSameResultsAndErrors(String seed) {
    assertThat(trial("random_calls", seed)).isEmpty();
  }

  @Test
  void longPatternsMeetTheSameLimits() {
    assertThat(trial("long_patterns", "1")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "2", "3"})
  void noMatchTakesMoreStepsThanWasEstimated(String seed) {
    assertThat(trial("estimates", seed)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          %s+                     | 1000000
          [^,]+                   | 1000000
          ^(%d+)%-(%d+)$          | 1000000
          ^([^:]*):([^:]*):(.*)$  | 1000000
          (%w+)=(%w+)             | 1000
          (%S+) (%S+) (%S+) (%S+) | 1000
          ^%s*(.-)%s*$            | 250
          """)
  void everydayPatternsStayWithTheMatcherInC(String pattern, long subjectLength) {
    assertThat(Long.parseLong(trial("safe_length", pattern))).isGreaterThan(subjectLength);
  }

  private String trial(String name, String argument) {
    LuaStack stack = interpreter.stack();
    interpreter.runTrusted(PatternsTest.class, "pattern_trials", Map.of());
    stack.push(name);
    stack.get(-2);
    stack.push(argument);
    boolean succeeded = interpreter.call(1, 1, 0);
    String result = stack.text(-1, Short.MAX_VALUE);
    assertThat(succeeded).as(result).isTrue();
    return result;
  }
}
