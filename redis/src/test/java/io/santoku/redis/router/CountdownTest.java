package io.santoku.redis.router;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class CountdownTest {
  private static final String REQUEST = "*3\r\n$1\r\nX\r\n$3\r\n900\r\n$1\r\nk\r\n";

  @Test
  void whatHasPassedIsTakenOff() {
    assertThat(renewed(true, 900_000, 500))
        .matches("\\*3\r\n\\$1\r\nX\r\n\\$7\r\n[34]\\d\\d\\.\\d{3}\r\n\\$1\r\nk\r\n");
  }

  @Test
  void aTimeoutThatIsOverDoesNotBecomeForever() {
    assertThat(renewed(false, 900, 500)).isEqualTo("*3\r\n$1\r\nX\r\n$1\r\n1\r\n$1\r\nk\r\n");
  }

  private static String renewed(boolean isInSeconds, long timeoutMillis, long secondsAgo) {
    long startNanos = System.nanoTime() - TimeUnit.SECONDS.toNanos(secondsAgo);
    var countdown = new Countdown(1, isInSeconds, timeoutMillis, startNanos);
    return new String(countdown.apply(REQUEST.getBytes(US_ASCII)), US_ASCII);
  }
}
