package io.santoku.network.user;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import org.junit.jupiter.api.Test;

class PasswordDigestTest {
  private static final String SHA256 =
      "5e884898da28047151d0e56f8dc6292773603d0d6aabbdd62a11ef721d1542d8";

  private final PasswordDigest digest = PasswordDigest.of("password".getBytes(US_ASCII));

  @Test
  void aPasswordIsKeptAsBothDigests() {
    assertThat(digest.sha256Hex()).isEqualTo(SHA256);
    assertThat(digest.doubleSha1())
        .asHexString()
        .isEqualTo("2470C0C06DEE42FD1618BB99005ADCA2EC9D1E19");
  }

  @Test
  void aHashStandsForTheSamePasswordButHasNoDoubleSha1() {
    PasswordDigest parsed = requireNonNull(PasswordDigest.parse(SHA256));

    assertThat(parsed).isEqualTo(digest);
    assertThat(parsed.doubleSha1()).isNull();
    assertThat(PasswordDigest.parse(SHA256.toUpperCase(Locale.ROOT))).isNull();
  }
}
