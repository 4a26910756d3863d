package io.santoku.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.memory.Allocator;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CompactorTest {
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
      compactor.startIfWorthwhile();
      while (compactor.step()) {}

      for (int i = 0; i < blocks.length; i += 10) {
        assertThat(allocator.isEvacuating(blocks[i])).isFalse();
        allocator.free(blocks[i], 1000);
      }
    }
  }
}
