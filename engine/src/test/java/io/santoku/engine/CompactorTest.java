package io.santoku.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.table.Records;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompactorTest extends StoreFixture {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onlyAnUrgentPassHoldsBackWritersThatOutrunIt(boolean isUrgent) {
    client.fill("small", 10_000, "v".repeat(800), Records.NO_DEADLINE);
    IntStream.range(0, 10_000).filter(i -> i % 2 == 0).forEach(i -> client.delete("small" + i));
    var compactor = new Compactor(allocator, List.of(keeper));
    compactor.startIfWorthwhile(isUrgent);
    client.fill("large", 1000, "v".repeat(5000), Records.NO_DEADLINE);

    compactor.work(1);
    assertThat(store.isBacklogged()).isEqualTo(isUrgent);

    while (compactor.work(1)) {}
    assertThat(store.isBacklogged()).isFalse();
    assertThat(allocator.reclaimableBytes()).isLessThan(1 << 20);
  }

  @Test
  void withNoStoreToWalkNoSlabIsLeftEvacuating() {
    try (var allocator = new Allocator(32 << 20)) {
      long[] blocks = LongStream.range(0, 8000).map(_ -> allocator.allocate(1000)).toArray();
      for (int i = 0; i < blocks.length; i++) {
        if (i % 10 != 0) {
          allocator.free(blocks[i], 1000);
        }
      }
      var compactor = new Compactor(allocator, List.of());
      compactor.startIfWorthwhile(false);
      while (compactor.work(1)) {}

      for (int i = 0; i < blocks.length; i += 10) {
        assertThat(allocator.isEvacuating(blocks[i])).isFalse();
        allocator.free(blocks[i], 1000);
      }
    }
  }
}
