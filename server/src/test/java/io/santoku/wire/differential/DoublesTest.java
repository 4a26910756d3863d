package io.santoku.wire.differential;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.text.DoublePrinter;
import io.santoku.redis.text.Doubles;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/// Any text is refused, or read and printed again, just as Redis does with a score.
class DoublesTest extends BothServers {
  private static final int SAMPLES = 100_000;
  private static final int PIPELINE = 1_000;

  @Test
  void scoresAreReadAndPrintedAsByRedis() {
    var dice = new Dice(1);
    try (var allocator = new Allocator();
        var buffer = new GrowableBuffer(allocator);
        RespClient client = RespClient.connect(redis.port())) {
      long scratch = buffer.extend(256);
      for (int done = 0; done < SAMPLES; done += PIPELINE) {
        List<String> texts = dice.several(PIPELINE, PIPELINE, () -> number(dice));
        client.call("DEL", "z");
        List<Resp> replies =
            client.pipeline(
                IntStream.range(0, PIPELINE)
                    .mapToObj(i -> List.of("ZINCRBY", "z", texts.get(i), i))
                    .toList());
        for (int i = 0; i < PIPELINE; i++) {
          Resp expected = replies.get(i);
          assertThat(reprint(texts.get(i), scratch))
              .as(texts.get(i))
              .isEqualTo(expected.isError() ? "nan" : expected.text());
        }
      }
    }
  }

  private static String reprint(String text, long scratch) {
    Memory.copy(text.getBytes(ISO_8859_1), 0, scratch, text.length());
    long end = DoublePrinter.write(scratch, Doubles.parse(scratch, text.length()));
    return new Slice().wrap(scratch, (int) (end - scratch)).toString();
  }

  private static String number(Dice dice) {
    String digits = dice.text("0123456789", dice.between(1, 22));
    return switch (dice.between(0, 6)) {
      case 0 -> dice.text("0123456789..eExXpP+-inf ", dice.between(0, 6));
      case 1 -> dice.oneOf("", "-", "+") + digits;
      case 2 -> dice.between(-9_999, 9_999) + "." + digits;
      case 3 -> dice.between(1, 999) + "e" + dice.between(-30, 30);
      case 4 -> "0x1p" + dice.between(-1_074, 1_023);
      case 5 -> "0x1." + dice.text("0123456789abcdef", 13) + "p" + dice.between(-1_074, 1_023);
      default -> dice.between(1, 9) + "." + digits + "e" + dice.between(-350, 330);
    };
  }
}
