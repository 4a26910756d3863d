package io.santoku.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.Databases;
import io.santoku.engine.Engine;
import io.santoku.engine.Entry;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.durability.Durability;
import io.santoku.engine.durability.DurabilityPolicy;
import io.santoku.engine.durability.ShutdownMode;
import io.santoku.engine.durability.SyncMode;
import io.santoku.engine.effect.MalformedDataException;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.rdb.Payloads;
import io.santoku.redis.rdb.RdbOutput;
import io.santoku.redis.rdb.ValueWriter;
import io.santoku.wire.ManualClock;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/// Starts a store from a directory, with little memory, and reads all that it then holds.
final class Recoveries {
  static final int DATABASES = 4;

  private static final int KEYS_PER_SCAN = 100;
  private static final int MEMORY_BYTES = 64 << 20;
  private static final DurabilityPolicy UNLOGGED =
      new DurabilityPolicy(false, SyncMode.NO, List.of(), 0, 0, 1, false);

  private Recoveries() {}

  static void load(Disk disk, boolean force) throws IOException {
    try (var engine = new Engine(new ManualClock(), new Allocator(MEMORY_BYTES))) {
      var durability = new Durability(engine, DATABASES, Set.of(), disk, UNLOGGED);
      try (Closeable _ = () -> durability.close(ShutdownMode.SAVE_NOTHING)) {
        durability.store().setHoldsDeletions(true);
        durability.recover(force);
        dumpAll(durability.store());
      }
    }
  }

  /// An engine reports a leak as it is closed, so behind whatever was being thrown.
  static void requireNoLeak(Throwable refusal) {
    for (Throwable hidden : refusal.getSuppressed()) {
      throw new AssertionError("while closing after: " + refusal.getMessage(), hidden);
    }
  }

  static void dumpAll(Store store) {
    try (Transaction transaction = store.newTransaction();
        var writer = new ValueWriter(transaction, store.allocator());
        var output = new RdbOutput(store.allocator())) {
      var databases = new Databases(transaction);
      var entry = new Entry(transaction);
      transaction.beginExclusive();
      try {
        for (int database = 0; database < DATABASES; database++) {
          forEachKey(
              databases,
              database,
              (number, key) -> {
                long hash = store.hash(key.address(), key.length());
                dump(entry.find(number, key.address(), key.length(), hash), writer, output);
              });
        }
      } finally {
        transaction.commit();
      }
    }
  }

  private static void forEachKey(Databases all, int database, BiConsumer<Integer, Slice> visitor) {
    if (all.size(database) > 0) {
      long cursor = 0;
      do {
        cursor =
            all.scan(database, cursor, KEYS_PER_SCAN, (key, _) -> visitor.accept(database, key));
      } while (cursor != 0);
    }
  }

  private static void dump(Entry entry, ValueWriter writer, RdbOutput output) {
    try {
      output.clear();
      Payloads.write(entry, writer, output);
    } catch (MalformedDataException malformed) {
      // What a stream's items hold is checked only as they are read.
      assertThat(entry.type()).isEqualTo(ValueType.STREAM);
    }
  }
}
