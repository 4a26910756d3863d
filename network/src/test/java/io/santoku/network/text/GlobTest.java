package io.santoku.network.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The expected values are those of `KEYS` in Redis 7.4 on x86-64.
class GlobTest {
  @ParameterizedTest
  @CsvSource({
    "a?c, abc, ac",
    "a*c, abcbc, abcb",
    "a**, a, ba",
    "*ab*ab, aabaab, aab",
    "[a-cx], b, d",
    "[c-a], b, d",
    "[^a-c], d, b",
    "\\*, *, a",
    "a\\, a\\, a",
    "[\\]], ], \\",
    "[ab, b, [",
    "[^, a, ab",
    "[a-], ^, -",
    "[a-, -, b",
    "[a-\u00e9], 0, z",
    "abc, abc, ABC",
    "**, a, ''",
    "'', '', a",
  })
  void tellsAMatchFromANearMiss(String pattern, String match, String nearMiss) {
    assertThat(matches(pattern, match)).isTrue();
    assertThat(matches(pattern, nearMiss)).isFalse();
  }

  @Test
  void anEmptyClassMatchesNothing() {
    assertThat(matches("[", "[")).isFalse();
    assertThat(matches("[]", "]")).isFalse();
    assertThat(matches("[]]", "]")).isFalse();
  }

  @Test
  void looksOnlyAtTheGivenLength() {
    assertThat(Glob.of(bytes("a?")).matches(bytes("abc"), 2)).isTrue();
  }

  @Test
  void onlyALoneStarMatchesEverything() {
    assertThat(matches("*", "")).isTrue();
    assertThat(Glob.of(bytes("*")).matchesEverything()).isTrue();
    assertThat(Glob.of(bytes("**")).matchesEverything()).isFalse();
  }

  @Test
  void ignoresCaseExceptForEscapedClassMembers() {
    assertThat(Glob.ignoringCase(bytes("G[D-F]\\T")).matches(bytes("get"), 3)).isTrue();
    assertThat(Glob.ignoringCase(bytes("g[\\E]t")).matches(bytes("get"), 3)).isFalse();
  }

  @Test
  void finishesWhereBacktrackingWouldBeExponential() {
    assertThat(matches("a*".repeat(200) + "b", "a".repeat(5_000))).isFalse();
  }

  @Test
  void givesUpBeyondAThousandStars() {
    assertThat(matches("*a".repeat(1_000) + "*", "a".repeat(1_500))).isTrue();
    assertThat(matches("*a".repeat(1_001), "a".repeat(1_500))).isFalse();
  }

  private static boolean matches(String pattern, String text) {
    return Glob.of(bytes(pattern)).matches(bytes(text), text.length());
  }

  private static byte[] bytes(String text) {
    return text.getBytes(ISO_8859_1);
  }
}
