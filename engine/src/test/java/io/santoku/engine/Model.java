package io.santoku.engine;

import static io.santoku.engine.table.Records.NO_DEADLINE;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.Effects;
import io.santoku.engine.memory.Slice;
import java.util.HashMap;
import java.util.Map;

/// A store's data as one plain map, changed by effects.
public final class Model implements Effects {
  public record Key(int database, String name) {}

  public record Stored(String value, long deadline) {}

  private Map<Key, Stored> data;

  public Model(Map<Key, Stored> data) {
    this.data = new HashMap<>(data);
  }

  public Map<Key, Stored> data() {
    return Map.copyOf(data);
  }

  @Override
  public void putString(Cause cause, int database, Slice key, Slice value, long deadline) {
    data.put(key(database, key), new Stored(value.toString(), deadline));
  }

  @Override
  public void writeRange(Cause cause, int database, Slice key, int offset, Slice bytes) {
    Stored old = data.getOrDefault(key(database, key), new Stored("", NO_DEADLINE));
    var value = new StringBuilder(old.value);
    value.setLength(Math.max(value.length(), offset + bytes.length()));
    value.replace(offset, offset + bytes.length(), bytes.toString());
    data.put(key(database, key), new Stored(value.toString(), old.deadline));
  }

  @Override
  public void setDeadline(Cause cause, int database, Slice key, long deadline) {
    data.compute(key(database, key), (_, old) -> new Stored(old.value, deadline));
  }

  @Override
  public void delete(Cause cause, int database, Slice key) {
    data.remove(key(database, key));
  }

  @Override
  public void move(int database, Slice key, int targetDatabase, Slice targetKey) {
    data.put(key(targetDatabase, targetKey), data.remove(key(database, key)));
  }

  @Override
  public void copy(int database, Slice key, int targetDatabase, Slice targetKey) {
    data.put(key(targetDatabase, targetKey), data.get(key(database, key)));
  }

  @Override
  public void swap(int database, int otherDatabase) {
    var numbers = new HashMap<>(Map.of(database, otherDatabase));
    numbers.put(otherDatabase, database);
    var swapped = new HashMap<Key, Stored>();
    data.forEach((key, stored) ->
        swapped.put(new Key(numbers.getOrDefault(key.database, key.database), key.name), stored));
    data = swapped;
  }

  @Override
  public void flush(int database) {
    data.keySet().removeIf(key -> key.database == database);
  }

  private static Key key(int database, Slice name) {
    return new Key(database, name.toString());
  }
}
