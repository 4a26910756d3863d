package io.santoku.engine;

import io.santoku.engine.effect.Journal;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.KeyHasher;
import io.santoku.engine.testing.Hog;
import java.time.Duration;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;

/// A small store with a fixed hash, whose background work runs only when a test asks for it. A test
/// that leaks memory fails.
abstract class StoreFixture {
  static final int DATABASES = 3;

  final ManualClock clock = new ManualClock();
  final Allocator allocator = new Allocator(32 << 20);
  final Store store;
  final StoreKeeper keeper;
  final Client client;
  final Transaction transaction;

  StoreFixture() {
    this(null);
  }

  StoreFixture(Journal journal) {
    store =
        new Store(
            allocator, new KeyHasher(new Random(1)), clock, DATABASES, Set.of(), journal, null);
    keeper = new StoreKeeper(store);
    client = new Client(store);
    transaction = client.transaction;
  }

  void keepHouseAfter(Duration step) {
    clock.advance(step);
    keeper.tick();
    while (keeper.work()) {}
  }

  Hog exhaustMemory() {
    transaction.trim();
    return new Hog(allocator);
  }

  @AfterEach
  void closeStore() {
    client.close();
    keeper.releaseEverything();
    keeper.close();
    allocator.close();
  }
}
