package io.santoku.redis.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.redis.text.CommonSubsequence.Match;
import java.util.Random;
import org.junit.jupiter.api.Test;

/// The expected values are those of `LCS` in Redis 7.4.
class CommonSubsequenceTest {
  @Test
  void reportsRunsFromLastToFirst() {
    CommonSubsequence common = of("kitchen knife", "chicken wing");

    assertThat(common.bytes()).asString(ISO_8859_1).isEqualTo("chen i");
    assertThat(common.length()).isEqualTo(6);
    assertThat(common.matches())
        .containsExactly(new Match(10, 10, 9, 9), new Match(5, 7, 5, 7), new Match(3, 4, 0, 1));
  }

  @Test
  void breaksTiesAsRedisDoes() {
    assertThat(of("ab", "ba").matches()).containsExactly(new Match(1, 1, 0, 0));
    assertThat(of("aaa", "aa").matches()).containsExactly(new Match(1, 2, 0, 1));
  }

  @Test
  void mayBeEmpty() {
    assertThat(of("", "abc").matches()).isEmpty();
    assertThat(of("abc", "").bytes()).isEmpty();
    assertThat(of("abc", "xyz").length()).isZero();
  }

  @Test
  void countsWorkingBytesAsRedisDoes() {
    assertThat(CommonSubsequence.workingBytes(511, 511)).isEqualTo(1 << 20);
    assertThat(CommonSubsequence.workingBytes(Integer.MAX_VALUE, Integer.MAX_VALUE))
        .isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void isAsLongAsThePlainTableSays() {
    var random = new Random(1);
    for (int round = 0; round < 500; round++) {
      int alphabet = 1 + random.nextInt(round % 2 == 0 ? 4 : 256);
      byte[] a = randomBytes(random, alphabet);
      byte[] b = randomBytes(random, alphabet);

      assertThat(CommonSubsequence.of(a, b).length())
          .as("round %d", round)
          .isEqualTo(plainLength(a, b));
    }
  }

  private static int plainLength(byte[] a, byte[] b) {
    int[][] table = new int[a.length + 1][b.length + 1];
    for (int i = 0; i < a.length; i++) {
      for (int j = 0; j < b.length; j++) {
        table[i + 1][j + 1] =
            a[i] == b[j] ? table[i][j] + 1 : Math.max(table[i][j + 1], table[i + 1][j]);
      }
    }
    return table[a.length][b.length];
  }

  private static byte[] randomBytes(Random random, int alphabet) {
    byte[] bytes = new byte[random.nextInt(260)];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) random.nextInt(alphabet);
    }
    return bytes;
  }

  private static CommonSubsequence of(String a, String b) {
    return CommonSubsequence.of(a.getBytes(ISO_8859_1), b.getBytes(ISO_8859_1));
  }
}
