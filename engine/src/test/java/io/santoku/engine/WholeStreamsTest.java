package io.santoku.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.item.Items;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/// A stream that is made from one run of items, as by a snapshot.
class WholeStreamsTest extends StoreFixture {
  private static final int LONGEST_VALUE_BYTES = 300;

  @Test
  void itemsInOrderMakeATreeOfSeveralLevels() {
    check(
        LongStream.rangeClosed(1, 30_000).boxed().toList(),
        n -> n % 97 == 0 ? LONGEST_VALUE_BYTES : n % 100);
  }

  @Test
  void itemsOutOfOrderOrRepeatedAreSorted() {
    check(LongStream.range(0, 3_000).map(n -> 1 + n * 7 % 1_000).boxed().toList(), _ -> 9);
    check(LongStream.range(0, 3_000).map(n -> 1 + n / 2).boxed().toList(), _ -> 9);
  }

  private void check(List<Long> numbers, LongUnaryOperator valueBytes) {
    List<Long> sorted = numbers.stream().distinct().sorted().toList();
    var noName = new Slice();
    client.run(() -> {
      try (var zeros = new GrowableBuffer(allocator);
          var run = new GrowableBuffer(allocator);
          var items = new StreamItems(transaction)) {
        Memory.zero(zeros.extend(LONGEST_VALUE_BYTES), LONGEST_VALUE_BYTES);
        for (long number : numbers) {
          Slice value = new Slice().wrap(zeros.address(), (int) valueBytes.applyAsLong(number));
          Items.append(run, number, noName, value);
        }
        items.openAs(client.find("key"), new Slice().wrap(run.address(), run.length()));
        assertThat(items.size()).isEqualTo(sorted.size());
        for (int rank = 0; rank < sorted.size(); rank++) {
          assertThat(items.find(sorted.get(rank), noName)).isTrue();
          assertThat(items.rank()).isEqualTo(rank);
          assertThat(items.value().length()).isEqualTo(valueBytes.applyAsLong(sorted.get(rank)));
        }
        sorted.forEach(number -> assertThat(items.remove(number, noName, Cause.NONE)).isTrue());
      }
    });
    assertThat(store.usedBytes()).isZero();
  }
}
