package io.santoku.redis.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.Memory;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// On both sides of the line between the usual requests and the rest.
class RequestParserTest {
  private static final int BLOCK_BYTES = 16 << 10;

  private final Allocator allocator = new Allocator();
  private final long block = allocator.allocate(BLOCK_BYTES);
  private final Request request = new Request();

  @AfterEach
  void free() {
    allocator.free(block, BLOCK_BYTES);
    allocator.close();
  }

  @ParameterizedTest
  @CsvSource({"1,0", "1,1", "2,9", "9,10", "10,1", "2,99", "2,100", "2,999", "2,1000"})
  void aRequestIsIncompleteUntilItsLastByte(int count, int length) throws ProtocolException {
    String word = "1".repeat(length);
    String text = "*" + count + "\r\n" + ("$" + length + "\r\n" + word + "\r\n").repeat(count);
    var sameParser = new RequestParser();

    for (int end = 1; end < text.length(); end++) {
      assertThat(parse(new RequestParser(), text.substring(0, end))).isZero();
      assertThat(parse(sameParser, text.substring(0, end))).isZero();
    }
    for (RequestParser parser : List.of(sameParser, new RequestParser())) {
      assertThat(parse(parser, text + "*1\r\n")).isEqualTo(text.length());
      assertThat(IntStream.range(0, request.count()).mapToObj(request::text))
          .isEqualTo(Collections.nCopies(count, word));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"$01", "$1:", "$1/", "$10:", "$:", "$-1", "+1"})
  void aLengthThatIsNearlyRightIsRefused(String header) {
    assertThatThrownBy(
            () -> parse(new RequestParser(), "*1\r\n" + header + "\r\n" + "x".repeat(999)))
        .isInstanceOf(ProtocolException.class);
  }

  /// At the very end of the block, where checked memory notices a read too far.
  private int parse(RequestParser parser, String text) throws ProtocolException {
    long end = block + BLOCK_BYTES;
    Memory.copy(text.getBytes(ISO_8859_1), 0, end - text.length(), text.length());
    return parser.parse(end - text.length(), end, request);
  }
}
