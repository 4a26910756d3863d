package io.santoku.engine;

import static io.santoku.engine.table.Records.NO_DEADLINE;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.lock.PartitionLocks;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.testing.Texts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// One thread's use of a store, in terms of strings. Where no database is named, it is the first.
public final class Client implements AutoCloseable {
  public final Texts texts = new Texts();
  public final Transaction transaction;
  public final Databases databases;
  private final Store store;

  public Client(Store store) {
    this.store = store;
    this.transaction = store.newTransaction();
    this.databases = new Databases(transaction);
  }

  /// Runs `body` in a dynamic transaction, or in the running one, whose position is yet unknown.
  public long run(Runnable body) {
    if (transaction.isRunning()) {
      body.run();
      return 0;
    }
    long position;
    transaction.beginDynamic();
    try {
      body.run();
    } finally {
      position = transaction.commit();
      transaction.reportMemory();
    }
    return position;
  }

  public Entry find(int database, String key) {
    return new Entry(transaction).find(database, texts.of(key).address(), key.length(), hash(key));
  }

  public Entry find(String key) {
    return find(0, key);
  }

  public long set(int database, String key, String value, long deadline) {
    return run(() -> find(database, key).setString(texts.of(value), deadline, Cause.SET));
  }

  public long set(String key, String value) {
    return set(0, key, value, NO_DEADLINE);
  }

  /// Sets keys that are numbered from zero after their prefix.
  public void fill(String prefix, int count, String value, long deadline) {
    IntStream.range(0, count).forEach(i -> set(0, prefix + i, value, deadline));
  }

  public long delete(String key) {
    return run(() -> find(key).delete(Cause.DEL));
  }

  public long flush(int database) {
    return run(() -> databases.flush(database));
  }

  public long swap(int first, int second) {
    return run(() -> databases.swap(first, second));
  }

  public List<String> keys(int database) {
    var keys = new ArrayList<String>();
    run(() -> {
      long cursor = 0;
      do {
        cursor = databases.scan(database, cursor, 3, (key, _) -> keys.add(key.toString()));
      } while (cursor != 0);
    });
    return keys;
  }

  public Map<Model.Key, Model.Stored> data() {
    var data = new HashMap<Model.Key, Model.Stored>();
    run(() -> {
      for (int database = 0; database < store.databaseCount(); database++) {
        for (String key : keys(database)) {
          Entry entry = find(database, key);
          data.put(
              new Model.Key(database, key),
              new Model.Stored(Contents.of(entry, transaction), entry.flags(), entry.deadline()));
        }
      }
    });
    return data;
  }

  public long hash(String key) {
    Slice bytes = texts.of(key);
    return store.hash(bytes.address(), bytes.length());
  }

  public String keyIn(int partition) {
    return IntStream.iterate(0, i -> i + 1)
        .mapToObj(i -> "key" + i)
        .filter(key -> PartitionLocks.partitionOf(hash(key)) == partition)
        .findFirst()
        .orElseThrow();
  }

  @Override
  public void close() {
    transaction.close();
    texts.close();
  }
}
