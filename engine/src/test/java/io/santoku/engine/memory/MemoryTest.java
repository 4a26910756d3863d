package io.santoku.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class MemoryTest {
  private static final int BYTES = 640;

  private final Allocator allocator = new Allocator();
  private final long block = allocator.allocate(BYTES);
  private final byte[] model = new byte[BYTES];
  private final Random random = new Random(1);

  @AfterEach
  void free() {
    allocator.free(block, BYTES);
    allocator.close();
  }

  @Test
  void aCopyOfAnyLengthMayOverlapDownwards() {
    for (int length = 0; length <= 300; length++) {
      for (int distance : new int[] {1, 7, 8, 9, 31, 33, 320}) {
        scramble();
        Memory.copy(block + 3 + distance, block + 3, length);
        System.arraycopy(model, 3 + distance, model, 3, length);
        assertThat(new Slice().wrap(block, BYTES).toByteArray()).isEqualTo(model);
      }
    }
  }

  @Test
  void everyByteCountsInAComparisonAndNoOther() {
    long other = block + BYTES / 2;
    for (int length = 0; length <= 40; length++) {
      for (int changed = 0; changed <= length; changed++) {
        scramble();
        Memory.copy(block, other, length + 1);
        Memory.putByte(other + changed, ~model[changed]);
        assertThat(Memory.equal(block, other, length)).isEqualTo(changed == length);
      }
    }
  }

  private void scramble() {
    random.nextBytes(model);
    Memory.copy(model, 0, block, BYTES);
  }
}
