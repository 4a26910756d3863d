package io.santoku.engine.space;

import io.santoku.engine.Databases;
import io.santoku.engine.Engine;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.tuple.Messages;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;

/// A store with its system spaces. A test that leaks memory fails.
abstract class SpaceFixture {
  final Engine engine;
  final Store store;
  final Catalog catalog;
  final Transaction transaction;
  final Spaces spaces;

  SpaceFixture() {
    this(InstantSource.system());
  }

  SpaceFixture(InstantSource clock) {
    engine = new Engine(clock);
    store = engine.openStore(1, Set.of(), null);
    catalog = new Catalog(store, engine.allocator());
    transaction = store.newTransaction();
    spaces = new Spaces(catalog, transaction);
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

  void createIndex(int spaceId, int indexId, String type, Map<String, ?> options, Object part) {
    insert(SystemSpaces.INDEX, spaceId, indexId, "i" + indexId, type, options, List.of(part));
  }

  void replace(int spaceId, Object... fields) {
    run(() -> spaces.writer().replace(catalog.schema().space(spaceId), Messages.tuple(fields)));
  }

  void delete(int spaceId, Object key) {
    Space space = catalog.schema().space(spaceId);
    run(() -> spaces.writer().delete(space, space.index(0), Messages.tuple(key)));
  }

  Cursor search(int spaceId, int indexId, IteratorType iterator, Object... key) {
    Space space = catalog.schema().space(spaceId);
    return spaces.search(space, space.index(indexId), iterator, Messages.tuple(key));
  }

  /// The first field of a search's next tuple.
  @Nullable Long nextId(Cursor cursor) {
    return call(() -> Optional.ofNullable(cursor.next(spaces)))
        .map(tuple -> Row.of(tuple).integer(0))
        .orElse(null);
  }

  List<Long> ids(int spaceId, int indexId, IteratorType iterator, Object... key) {
    return select(spaceId, indexId, iterator, key).stream()
        .map(fields -> new Row(fields).integer(0))
        .toList();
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

  long countSystemKeys() {
    return call(() -> new Databases(transaction).size(Store.SYSTEM_DATABASE));
  }

  @AfterEach
  void closeEngine() {
    spaces.close();
    transaction.close();
    engine.close();
  }
}
