package io.santoku.engine.durability;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.effect.VarintReader;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecordQueueTest {
  private static final int THREADS = 4;
  private static final int RECORDS = 20_000;
  private static final int LARGE_BYTES = 300_000;

  /// The ids of the records, by the position after each.
  private final Map<Long, Long> appended = new ConcurrentHashMap<>();

  private final Map<Long, Long> drained = new HashMap<>();
  private long drainedPosition;

  @Test
  void recordsOfManyThreadsComeOutWholeWhereTheyWereSaidToBe() throws Exception {
    try (var allocator = new Allocator();
        var queue = new RecordQueue(allocator, 0, Long.MAX_VALUE, () -> {});
        var threads = Executors.newFixedThreadPool(THREADS)) {
      List<? extends Future<?>> writers =
          IntStream.range(0, THREADS)
              .mapToObj(number -> threads.submit(() -> append(queue, allocator, number)))
              .toList();
      while (!writers.stream().allMatch(Future::isDone)) {
        drain(queue);
      }
      for (Future<?> writer : writers) {
        writer.get();
      }
      drain(queue);
      assertThat(queue.endPosition()).isEqualTo(drainedPosition);
    }
    assertThat(drained.equals(appended)).isTrue();
    assertThat(drained).hasSize(THREADS * RECORDS);
  }

  private void append(RecordQueue queue, Allocator allocator, int thread) {
    var random = new Random(thread);
    try (var effects = new GrowableBuffer(allocator)) {
      long start = effects.extend(LARGE_BYTES);
      for (long id = thread; id < THREADS * RECORDS; id += THREADS) {
        int length = random.nextInt(2000) == 0 ? LARGE_BYTES : Long.BYTES + random.nextInt(600);
        Memory.putLong(start + length - Long.BYTES, id);
        appended.put(queue.append(id, start, length), id);
      }
    }
  }

  private void drain(RecordQueue queue) {
    var blocks = new ArrayDeque<Block>();
    var input = new VarintReader();
    queue.drainTo(blocks);
    for (Block block : blocks) {
      assertThat(block.position).isEqualTo(drainedPosition);
      drainedPosition = block.endPosition();
      input.wrap(block.address, (int) (drainedPosition - block.position));
      while (input.remaining() > 0) {
        int length = input.nextInt();
        long id = Memory.getLong(input.skip(length) + length - Long.BYTES);
        drained.put(drainedPosition - input.remaining(), id);
      }
      queue.recycle(block);
    }
  }
}
