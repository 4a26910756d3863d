package io.santoku.redis.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The expected values are those of inline commands in Redis 7.4.
class WordsTest {
  @Test
  void blanksSeparateWords() {
    assertThat(split("  SET\tk \r v\u00e9 ")).containsExactly("SET", "k", "v\u00e9");
    assertThat(split(" \t")).isEmpty();
  }

  @Test
  void aFormFeedIsABlankOnlyBetweenWords() {
    assertThat(split("\fa\fb 'c'\fd")).containsExactly("a\fb", "c", "d");
  }

  @Test
  void quotesMayBeEmptyOrOpenInsideAWord() {
    assertThat(split("\"\" '' a\"b 'c\" d'e \"f'")).containsExactly("", "", "ab 'c", "de \"f");
  }

  @Test
  void doubleQuotesUnderstandEscapes() {
    assertThat(split("\"\\n\\r\\t\\b\\a\\\"\\\\\\q\"")).containsExactly("\n\r\t\b\7\"\\q");
    assertThat(split("\"\\x00\\xfF\\x4\\xg1\"")).containsExactly("\0\u00ffx4xg1");
  }

  @Test
  void elsewhereABackslashEscapesOnlyAClosingSingleQuote() {
    assertThat(split("'a\\'b\\n' c\\n")).containsExactly("a'b\\n", "c\\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"a", "'a", "a\"", "\"a\"b", "'a''b'", "\"a\\\"", "\"a\\", "'a\\\\'"})
  void refusesUnbalancedQuotes(String line) {
    assertThat(Words.split(line.getBytes(ISO_8859_1))).isNull();
  }

  private static List<String> split(String line) {
    return Words.split(line.getBytes(ISO_8859_1)).stream()
        .map(word -> new String(word, ISO_8859_1))
        .toList();
  }
}
