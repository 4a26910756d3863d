package io.santoku.memcached.cache;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.Engine;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.memcached.request.Operation;
import io.santoku.memcached.request.Option;
import io.santoku.memcached.request.Outcome;
import io.santoku.memcached.request.Request;
import io.santoku.memcached.stats.Statistics;
import io.santoku.memcached.stats.Tally;
import io.santoku.memcached.text.TextReplies;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// Writes that `maxmemory` has admitted, but for which the system has no memory left.
class ExhaustedMemoryTest {
  private static final int TEXT_BYTES = 1024;

  private final Allocator allocator = new Allocator(32 << 20);
  private final Engine engine = new Engine(InstantSource.system(), allocator);
  private final Store store = engine.openStore(1, null);
  private final Transaction transaction = store.newTransaction();
  private final Cursor cursor = new Cursor(transaction, allocator);
  private final Tally tally = new Statistics(null, store, null).newTally();
  private final Storage storage = new Storage(cursor, () -> TEXT_BYTES, tally);
  private final Arithmetic arithmetic = new Arithmetic(cursor, tally);
  private final long text = allocator.allocate(TEXT_BYTES);
  private final List<Runnable> releases = new ArrayList<>();

  @AfterEach
  void close() {
    releases.forEach(Runnable::run);
    allocator.free(text, TEXT_BYTES);
    tally.close();
    cursor.close();
    transaction.close();
    engine.close();
  }

  @Test
  void anIncrementThatHasCountedSucceedsWithATokenThatMatchesNothing() {
    run(Operation.SET, "1", 0, storage::store);
    run(Operation.INCREMENT, "", 0, arithmetic::count);
    exhaustMemory();

    assertThat(run(Operation.INCREMENT, "", Option.WANTS_VERSION, arithmetic::count))
        .isEqualTo(Outcome.DONE);

    assertThat(cursor.found.number).isEqualTo(3);
    assertThat(cursor.found.version).isNotZero();
    assertThat(run(Operation.SET, "9", Option.COMPARES, storage::store)).isEqualTo(Outcome.CHANGED);
  }

  @Test
  void aSetThatFailsTakesTheOldValueWithIt() {
    run(Operation.SET, "old", 0, storage::store);
    exhaustMemory();

    assertThatThrownBy(() -> run(Operation.SET, "v".repeat(500), 0, storage::store))
        .isInstanceOf(MemoryExhaustedException.class);

    assertThat(run(Operation.DELETE, "", 0, storage::delete)).isEqualTo(Outcome.MISSING);
  }

  /// On the key `k`, with the last token that was given out.
  private Outcome run(
      Operation operation, String value, int options, Function<Request, Outcome> action) {
    Memory.copy(("k" + value).getBytes(US_ASCII), 0, text, 1 + value.length());
    var request = new Request(TextReplies.INSTANCE, 0);
    request.operation = operation;
    request.options = options;
    request.key.wrap(text, 1);
    request.data.wrap(text + 1, value.length());
    request.delta = 1;
    request.version = cursor.found.version;
    transaction.beginExclusive();
    try {
      cursor.entry.find(0, text, 1, store.hash(text, 1));
      return action.apply(request);
    } finally {
      transaction.commit();
    }
  }

  private void exhaustMemory() {
    transaction.trim();
    for (int size = 1 << 20; size > 0; size = size > 64 ? size * 7 / 8 : size - 1) {
      takeAllBlocksOf(size);
    }
  }

  private void takeAllBlocksOf(int size) {
    try {
      while (true) {
        long block = allocator.allocate(size);
        releases.add(() -> allocator.free(block, size));
      }
    } catch (MemoryExhaustedException _) {
      // Which is the aim.
    }
  }
}
