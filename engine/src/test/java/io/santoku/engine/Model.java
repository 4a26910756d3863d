package io.santoku.engine;

import static io.santoku.engine.table.Records.NO_DEADLINE;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.EffectBuffer;
import io.santoku.engine.effect.EffectReader;
import io.santoku.engine.effect.Effects;
import io.santoku.engine.effect.ItemChange;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.effect.VarintReader;
import io.santoku.engine.item.Items;
import io.santoku.engine.memory.Slice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// A store's data as plain maps and lists, changed by effects.
public final class Model implements Effects {
  public record Key(int database, String name) {}

  /// The value is a `String`, a `List` of them, or [Keyed].
  public record Stored(Object value, long flags, long deadline) {
    public Stored(Object value, long deadline) {
      this(value, 0, deadline);
    }

    Stored copy() {
      return new Stored(
          switch (value) {
            case List<?> list -> new ArrayList<>(list);
            case Keyed keyed -> new Keyed(keyed.type, new HashMap<>(keyed.items));
            default -> value;
          },
          flags,
          deadline);
    }
  }

  /// The number is a deadline, a score's bits or the start of a stream's key.
  public record Item(long number, String name, String value) {
    static final Comparator<Item> ORDER =
        Comparator.comparingLong(Item::number).thenComparing(Item::name);

    String keyIn(ValueType type) {
      return type == ValueType.STREAM ? number + " " + name : name;
    }
  }

  public record Keyed(ValueType type, Map<String, Item> items) {}

  private Map<Key, Stored> data;

  public Model(Map<Key, Stored> data) {
    this.data = copyOf(data);
  }

  public Map<Key, Stored> data() {
    return copyOf(data);
  }

  /// The list at a key, to be changed. It is created if need be.
  @SuppressWarnings("unchecked")
  List<String> list(Key key) {
    return (List<String>)
        data.computeIfAbsent(key, _ -> new Stored(new ArrayList<>(), NO_DEADLINE)).value;
  }

  Map<String, Item> items(Key key, ValueType type) {
    return ((Keyed)
            data.computeIfAbsent(
                    key, _ -> new Stored(new Keyed(type, new HashMap<>()), NO_DEADLINE))
                .value)
        .items;
  }

  void remove(Key key) {
    data.remove(key);
  }

  void replay(EffectBuffer effects) {
    var reader = new EffectReader();
    for (reader.wrap(effects.address(), effects.length()); reader.next(); ) {
      reader.sendTo(this);
    }
  }

  @Override
  public void putString(
      Cause cause, int database, Slice key, Slice value, long flags, long deadline) {
    data.put(key(database, key), new Stored(value.toString(), flags, deadline));
  }

  @Override
  public void writeRange(Cause cause, int database, Slice key, int offset, Slice bytes) {
    Stored old = data.getOrDefault(key(database, key), new Stored("", NO_DEADLINE));
    var value = new StringBuilder((String) old.value);
    value.setLength(Math.max(value.length(), offset + bytes.length()));
    value.replace(offset, offset + bytes.length(), bytes.toString());
    data.put(key(database, key), new Stored(value.toString(), old.flags, old.deadline));
  }

  @Override
  public void putCollection(
      Cause cause, int database, Slice key, ValueType type, Slice items, long deadline) {
    var elements = new ArrayList<String>();
    var keyed = new HashMap<String, Item>();
    for (VarintReader input = readerOf(items); input.remaining() > 0; ) {
      Item item = read(input, type);
      elements.add(item.name);
      keyed.put(item.keyIn(type), item);
    }
    data.put(
        key(database, key),
        new Stored(type == ValueType.LIST ? elements : new Keyed(type, keyed), deadline));
  }

  @Override
  public void changeItems(
      Cause cause, int database, Slice name, ValueType type, ItemChange change, Slice bytes) {
    Key key = key(database, name);
    for (VarintReader input = readerOf(bytes); input.remaining() > 0; ) {
      switch (change) {
        case PUT -> {
          Item item = read(input, type);
          items(key, type).put(item.keyIn(type), item);
        }
        case REMOVE -> items(key, type).remove(read(input, type).keyIn(type));
        case INSERT -> list(key).add(input.nextInt(), read(input, type).name);
        case REMOVE_RANGE -> {
          if (type == ValueType.STREAM) {
            removeBetween(key, read(input, type), read(input, type));
          } else {
            int rank = input.nextInt();
            list(key).subList(rank, rank + input.nextInt()).clear();
          }
        }
      }
    }
  }

  private void removeBetween(Key key, Item first, Item last) {
    items(key, ValueType.STREAM)
        .values()
        .removeIf(
            item -> Item.ORDER.compare(first, item) <= 0 && Item.ORDER.compare(item, last) <= 0);
  }

  @Override
  public void note(Cause cause, int database, Slice key) {}

  @Override
  public void setDeadline(Cause cause, int database, Slice key, long deadline) {
    data.compute(key(database, key), (_, old) -> new Stored(old.value, old.flags, deadline));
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
    data.put(key(targetDatabase, targetKey), data.get(key(database, key)).copy());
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

  private static Map<Key, Stored> copyOf(Map<Key, Stored> data) {
    var copy = new HashMap<Key, Stored>();
    data.forEach((key, stored) -> copy.put(key, stored.copy()));
    return copy;
  }

  private static VarintReader readerOf(Slice bytes) {
    var input = new VarintReader();
    input.wrap(bytes.address(), bytes.length());
    return input;
  }

  private static Item read(VarintReader input, ValueType type) {
    long item = Items.read(input);
    long number = Items.number(item);
    return new Item(
        type == ValueType.SORTED_SET && number < 0 ? number ^ Long.MAX_VALUE : number,
        Items.name(item, new Slice()).toString(),
        Items.value(item, new Slice()).toString());
  }

  private static Key key(int database, Slice name) {
    return new Key(database, name.toString());
  }
}
