package io.santoku.engine.shard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SlotsTest {
  /// The slots are those that Redis gives.
  @ParameterizedTest
  @CsvSource({
    "123456789, 12739",
    "foo, 12182",
    "{foo}bar, 12182",
    "a{}{foo}, 700",
    "a{{foo}}, 13308",
    "{foo, 13308",
    "}a{, 11710",
    "ключ, 10303"
  })
  void aKeyHasRedissSlotOnTheHeapAndOff(String key, int slot) {
    byte[] bytes = key.getBytes(UTF_8);
    try (var allocator = new Allocator();
        var buffer = new GrowableBuffer(allocator)) {
      buffer.append(bytes);
      assertThat(Slots.of(bytes)).isEqualTo(slot);
      assertThat(Slots.of(buffer.address(), bytes.length)).isEqualTo(slot);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 16, 1000, Shard.MAX_COUNT})
  void shardsDivideTheSlotsEvenlyAndLeaveNoneOut(int count) {
    int next = 0;
    for (int number = 0; number < count; number++) {
      var shard = new Shard(number, count);
      assertThat(shard.firstSlot()).isEqualTo(next);
      assertThat(shard.lastSlot() + 1 - next)
          .isBetween(Slots.COUNT / count, Slots.COUNT / count + 1);
      assertThat(shard.owns(next) && shard.owns(shard.lastSlot())).isTrue();
      assertThat(shard.owns(next - 1) || shard.owns(shard.lastSlot() + 1)).isFalse();
      next = shard.lastSlot() + 1;
    }
    assertThat(next).isEqualTo(Slots.COUNT);
  }
}
