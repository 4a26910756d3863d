package io.santoku.engine.space;

import io.santoku.engine.Engine;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.tuple.Messages;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;

/// A store with its system spaces. A test that leaks memory fails.
abstract class SpaceFixture {
  final Engine engine = new Engine(InstantSource.system());
  final Store store = engine.openStore(1, Set.of(), null);
  final Catalog catalog = new Catalog(store, engine.allocator());
  final Transaction transaction = store.newTransaction();
  final Spaces spaces = new Spaces(catalog, transaction);

  SpaceFixture() {
    catalog.load();
  }

  /// In a dynamic transaction, or in the running one.
  <T> T call(Supplier<T> body) {
    if (transaction.isRunning()) {
      return body.get();
    }
    transaction.beginDynamic();
    try {
      return body.get();
    } finally {
      transaction.commit();
    }
  }

  void run(Runnable body) {
    call(() -> {
      body.run();
      return null;
    });
  }

  /// With its first field for a primary key.
  void createSpace(int id, String keyType) {
    insert(SystemSpaces.SPACE, id, 1, "s" + id, "memtx", 0, Map.of(), List.of());
    insert(SystemSpaces.INDEX, id, 0, "pk", "tree", Map.of(), List.of(List.of(0, keyType)));
  }

  void insert(int spaceId, Object... fields) {
    run(() -> spaces.writer().insert(catalog.schema().space(spaceId), Messages.tuple(fields)));
  }

  List<List<?>> select(int spaceId, int indexId, IteratorType iterator, Object... key) {
    var rows = new ArrayList<List<?>>();
    Space space = catalog.schema().space(spaceId);
    run(() ->
        spaces.select(
            space,
            space.index(indexId),
            iterator,
            Messages.tuple(key),
            0,
            Long.MAX_VALUE,
            tuple -> rows.add(Row.of(tuple).fields())));
    return rows;
  }

  @AfterEach
  void closeEngine() {
    spaces.close();
    transaction.close();
    engine.close();
  }
}
