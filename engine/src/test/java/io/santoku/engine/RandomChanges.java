package io.santoku.engine;

import static io.santoku.engine.table.Records.NO_DEADLINE;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.testing.Texts;
import java.util.Map;
import java.util.Random;

/// Makes the same random changes to a store and to a [Model]. No deadline that it sets is near.
public final class RandomChanges {
  private final Client client;
  private final Random random;
  private final RandomItemChanges itemChanges;
  private Model model = new Model(Map.of());

  public RandomChanges(Client client, Random random) {
    this.client = client;
    this.random = random;
    this.itemChanges = new RandomItemChanges(client, random);
  }

  public Map<Model.Key, Model.Stored> expected() {
    return model.data();
  }

  public void expect(Map<Model.Key, Model.Stored> data) {
    model = new Model(data);
  }

  /// The store goes first, so a change that it refuses leaves the model alone.
  public void make(int count) {
    for (int i = 0; i < count; i++) {
      client.run(this::makeOne);
    }
  }

  /// Changes the items of one key, which must be of this type if it exists.
  public void changeItems(Model.Key key, ValueType type, int count, int names, int removalPercent) {
    client.run(() -> itemChanges.make(model, key, type, count, names, removalPercent));
  }

  private void makeOne() {
    int database = randomDatabase();
    Slice key = randomKey();
    Entry entry = client.find(database, key.toString());
    int choice = random.nextInt(400);
    if (choice == 0) {
      client.flush(database);
      model.flush(database);
    } else if (choice < 5) {
      int other = randomDatabase();
      Store store = client.transaction.store();
      if (store.isDurable(database) == store.isDurable(other)) {
        client.swap(database, other);
        model.swap(database, other);
      }
    } else if (choice < 200 || !entry.exists()) {
      ValueType type =
          entry.exists() && choice > 30
              ? entry.type()
              : ValueType.of(entry.exists() ? 0 : Math.max(random.nextInt(-2, 6), 0));
      if (type == ValueType.STRING) {
        write(entry, database, key);
      } else {
        int size = random.nextInt(30) == 0 ? 600 : 6;
        changeItems(
            new Model.Key(database, key.toString()), type, size, 2 * size, random.nextInt(60));
      }
    } else if (choice < 260) {
      long deadline = randomDeadline();
      entry.setDeadline(deadline, Cause.EXPIRE);
      model.setDeadline(Cause.EXPIRE, database, key, deadline);
    } else if (choice < 310) {
      entry.delete(Cause.DEL);
      model.delete(Cause.DEL, database, key);
    } else {
      transfer(entry, database, key);
    }
  }

  private void write(Entry entry, int database, Slice key) {
    Slice value = client.texts.of(Texts.randomValue(random));
    if (random.nextInt(3) == 0 && (!entry.exists() || entry.holds(ValueType.STRING))) {
      int offset = random.nextInt(entry.value().length() + 20);
      entry.writeRange(offset, value, Cause.SETRANGE);
      model.writeRange(Cause.SETRANGE, database, key, offset, value);
    } else {
      long deadline = randomDeadline();
      long flags = random.nextInt(3) == 0 ? random.nextLong(4) << 31 : 0;
      entry.setString(value, flags, deadline, Cause.SET);
      model.putString(Cause.SET, database, key, value, flags, deadline);
    }
    if (random.nextInt(4) == 0) {
      new CacheItem(client.transaction, entry).claim();
    }
  }

  private void transfer(Entry source, int database, Slice key) {
    int targetDatabase = randomDatabase();
    Slice targetKey = randomKey();
    Entry target = client.find(targetDatabase, targetKey.toString());
    if (source.isSameKeyAs(target)) {
      return;
    }
    if (random.nextBoolean()) {
      source.moveTo(target);
      model.move(database, key, targetDatabase, targetKey);
    } else {
      source.copyTo(target);
      model.copy(database, key, targetDatabase, targetKey);
    }
  }

  private int randomDatabase() {
    return random.nextInt(StoreFixture.DATABASES);
  }

  /// Few keys, from empty to too long for a compact record.
  private Slice randomKey() {
    return client.texts.of("k".repeat(7 * random.nextInt(12)));
  }

  private long randomDeadline() {
    return random.nextBoolean()
        ? NO_DEADLINE
        : (1L << (46 + random.nextInt(4))) - random.nextInt(2);
  }
}
