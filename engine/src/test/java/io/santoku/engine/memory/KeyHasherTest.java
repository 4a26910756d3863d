package io.santoku.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.testing.Texts;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyHasherTest {
  @AutoClose private final Texts texts = new Texts();
  private final KeyHasher hasher = new KeyHasher(new Random(1));

  @ParameterizedTest
  @ValueSource(
      strings = {"#", "key:#", "user:#:a-long-suffix-that-all-share", "a-long-shared-prefix:#"})
  void sequentialKeysSpreadEvenlyOverEveryByteOfTheHash(String pattern) {
    int perValue = 100;
    long[] hashes =
        IntStream.range(0, 256 * perValue)
            .mapToLong(i -> hash(hasher, pattern.replace("#", Integer.toString(i))))
            .toArray();

    for (int shift = 0; shift < Long.SIZE; shift += 8) {
      var counts = new int[256];
      for (long hash : hashes) {
        counts[(int) (hash >>> shift) & 0xFF]++;
      }
      double chiSquared =
          Arrays.stream(counts).mapToDouble(n -> Math.pow(n - perValue, 2) / perValue).sum();
      // Five standard deviations above the mean, for 255 degrees of freedom.
      assertThat(chiSquared).as("bits from %d", shift).isLessThan(368);
    }
  }

  @Test
  void keysThatDifferOnlyInOneBitOrInLengthHashDifferently() {
    var seen = new HashSet<Long>();
    for (int length = 0; length <= 50; length++) {
      assertThat(seen.add(hash(hasher, "\0".repeat(length)))).isTrue();
      for (int bit = 0; bit < 8 * length; bit++) {
        var key = new char[length];
        key[bit / 8] = (char) (1 << (bit % 8));
        assertThat(seen.add(hash(hasher, new String(key))))
            .as("bit %d of %d bytes", bit, length)
            .isTrue();
      }
    }
  }

  @Test
  void aHashDependsOnTheSecretsButNotOnWhereTheKeyLies() {
    assertThat(hash(hasher, "key"))
        .isEqualTo(hash(new KeyHasher(new Random(1)), "key"))
        .isNotEqualTo(hash(new KeyHasher(new Random(2)), "key"));
  }

  private long hash(KeyHasher with, String key) {
    Slice bytes = texts.of(key);
    return with.hash(bytes.address(), bytes.length());
  }
}
