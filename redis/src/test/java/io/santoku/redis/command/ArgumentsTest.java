package io.santoku.redis.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.redis.protocol.ProtocolException;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.protocol.RequestParser;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Finding keys and timeouts among a request's arguments.
class ArgumentsTest {
  private final Allocator allocator = new Allocator();
  private final GrowableBuffer line = new GrowableBuffer(allocator);
  private final GrowableBuffer words = new GrowableBuffer(allocator);

  @AfterEach
  void free() {
    line.close();
    words.close();
    allocator.close();
  }

  @ParameterizedTest
  @CsvSource({"2 a b c, a b", "9223372036854775807 a, a", "0 a, ''", "-1 a, ''", "x a, ''"})
  void aCountNeverReachesBeyondTheRequest(String arguments, String keys) throws Exception {
    var range = new KeyRange.Counted(1, 1, KeyUse.READ);

    assertThat(locked(range, request("LMPOP " + arguments))).isEqualTo(keys);
  }

  @ParameterizedTest
  @CsvSource({"STREAMS a b 0 0, 1, a b", "GROUP streams c STREAMS a 0, 4, a", "COUNT 1, 0, ''"})
  void keysFollowTheKeywordThatTheGrammarFinds(String arguments, int index, String keys)
      throws Exception {
    var range = new KeyRange.AfterKeyword("streams", 1, _ -> index, true, KeyUse.READ);

    assertThat(locked(range, request("XREAD " + arguments))).isEqualTo(keys);
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "2, 2000", "0.1, 100", "0.0001, 1", "1e3, 1000000", "-0.0009, 0"})
  void aTimeoutIsRoundedUp(String seconds, long millis) throws Exception {
    assertThat(Timeouts.fromSeconds(request(seconds), 0, 1)).isEqualTo(millis);
  }

  @ParameterizedTest
  @CsvSource({
    "-1, is negative",
    "-inf, is negative",
    "inf, is out of range",
    "1e400, is out of range",
    "9223372036854775, is out of range",
    "nan, is not a float or out of range"
  })
  void aBadTimeoutIsRefused(String seconds, String problem) throws Exception {
    Request request = request(seconds);

    assertThatThrownBy(() -> Timeouts.fromSeconds(request, 0, 1_000))
        .hasMessage("ERR timeout " + problem);
  }

  private static String locked(KeyRange range, Request request) {
    return String.join(
        " ",
        IntStream.rangeClosed(range.first(request), range.last(request))
            .mapToObj(request::text)
            .toList());
  }

  private Request request(String text) throws ProtocolException {
    var request = new Request();
    line.append((text + "\r\n").getBytes(ISO_8859_1));
    new RequestParser().parseInline(line.address(), line.address() + line.length(), request, words);
    return request;
  }
}
