package io.santoku.network.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.Engine;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Slice;
import java.time.InstantSource;
import java.util.function.LongBinaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class DigitsTest {
  @Test
  void numbersAroundEachPowerOfTenAndEachExtremeAreWrittenAsJavaWritesThem() {
    long[] numbers =
        LongStream.concat(
                LongStream.iterate(1, power -> power * 10).limit(20), LongStream.of(Long.MAX_VALUE))
            .flatMap(edge -> LongStream.of(edge - 1, edge, edge + 1, -edge))
            .toArray();
    try (var engine = new Engine(InstantSource.system());
        var buffer = new GrowableBuffer(engine.allocator())) {
      long room = buffer.extend(Digits.MAX_BYTES);
      for (long number : numbers) {
        assertThat(written(Digits::writeSigned, room, number)).isEqualTo(Long.toString(number));
        assertThat(written(Digits::writeUnsigned, room, number))
            .isEqualTo(Long.toUnsignedString(number));
      }
    }
  }

  private static String written(LongBinaryOperator writer, long room, long number) {
    return new Slice().wrap(room, (int) (writer.applyAsLong(room, number) - room)).toString();
  }
}
