package io.santoku.network.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CipherListTest {
  private static final List<String> AVAILABLE =
      List.of(
          "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
          "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
          "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256",
          "TLS_DHE_RSA_WITH_AES_128_CBC_SHA256",
          "TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DEFAULT:!MEDIUM                                       | 0 1 2 3 4
          HIGH:!aNULL:!MD5:!RSA                                 | 0 1 2 3 4
          DHE-RSA-AES128-SHA256,ECDHE-RSA-CHACHA20-POLY1305     | 3 2
          AES256-GCM-SHA384:ECDHE-RSA-AES256-SHA                | 4
          TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA                    | 4
          ECDHE+AESGCM+aRSA CHACHA20                            | 1 2
          ALL:!SHA1:!SHA256                                     | 0 1 2
          ALL:-AESGCM:ECDSA                                     | 2 3 4 0
          ALL:!AESGCM:ECDSA                                     | 2 3 4
          AESGCM:DHE:+ECDSA:+SHA1                               | 1 3 0
          ALL:@STRENGTH                                         | 1 2 4 0 3
          TLSv1.2:!EDH                                          | 0 1 2
          """)
  void choosesAndOrders(String text, String indexes) throws TlsException {
    assertThat(CipherList.choose(text, AVAILABLE))
        .isEqualTo(
            Stream.of(indexes.split(" ")).map(Integer::valueOf).map(AVAILABLE::get).toList());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALL:!sha1",
        "ALL:!ECDHE-RSA-AES256-SHAA",
        "RC4-MD5",
        "ALL:@SECLEVEL=3",
        "ALL:!",
        "RC4",
        "ALL:!ALL"
      })
  void refusesWhatItCannotHonour(String text) {
    assertThatThrownBy(() -> CipherList.choose(text, AVAILABLE)).isInstanceOf(TlsException.class);
  }
}
