package io.santoku.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.Slice;
import java.util.Random;

/// Makes the same random changes to a collection and to a [Model], the store first.
final class RandomItemChanges {
  private final Client client;
  private final Random random;
  private final ListValue list;
  private final SetValue set;
  private final HashValue hash;
  private final SortedSetValue sortedSet;
  private final StreamItems stream;

  RandomItemChanges(Client client, Random random) {
    this.client = client;
    this.random = random;
    this.list = new ListValue(client.transaction);
    this.set = new SetValue(client.transaction);
    this.hash = new HashValue(client.transaction);
    this.sortedSet = new SortedSetValue(client.transaction);
    this.stream = new StreamItems(client.transaction);
  }

  /// Names are drawn from `names` different ones, and `removalPercent` of the changes are removals.
  void make(Model model, Model.Key key, ValueType type, int count, int names, int removalPercent) {
    Entry entry = client.find(key.database(), key.name());
    CollectionValue collection = open(type, entry);
    for (int i = 0; i < count; i++) {
      boolean removes = random.nextInt(100) < removalPercent && entry.exists();
      if (type == ValueType.LIST) {
        changeList(model, key, removes, names);
      } else if (removes && type == ValueType.STREAM && random.nextInt(100) == 0) {
        removeRangeOfStream(model, key);
      } else if (removes) {
        remove(model, key, type, newItem(type, names));
      } else {
        put(model, key, type, newItem(type, names));
      }
      if (collection.isEmpty()) {
        model.remove(key);
      }
    }
  }

  private CollectionValue open(ValueType type, Entry entry) {
    return switch (type) {
      case LIST -> list.open(entry);
      case SET -> set.open(entry);
      case HASH -> hash.open(entry);
      case SORTED_SET -> sortedSet.open(entry);
      default -> stream.open(entry);
    };
  }

  private void changeList(Model model, Model.Key key, boolean removes, int names) {
    int size = (int) list.size();
    int places = removes ? size : size + 1;
    int rank = random.nextBoolean() ? random.nextInt(places) : random.nextInt(2) * (places - 1);
    if (removes) {
      int count = Math.min(random.nextInt(200) == 0 ? random.nextInt(150) : 1, size - rank);
      list.remove(rank, count, Cause.LREM);
      model.list(key).subList(rank, rank + count).clear();
    } else {
      String element = name(random.nextInt(names));
      list.insert(rank, client.texts.of(element), Cause.LINSERT);
      model.list(key).add(rank, element);
    }
  }

  private void removeRangeOfStream(Model model, Model.Key key) {
    int rank = random.nextInt((int) stream.size());
    long count = Math.min(random.nextInt(150), stream.size() - rank);
    stream.removeRange(rank, count, Cause.XTRIM);
    var items = model.items(key, ValueType.STREAM);
    items.values().stream()
        .sorted(Model.Item.ORDER)
        .skip(rank)
        .limit(count)
        .toList()
        .forEach(item -> items.remove(item.keyIn(ValueType.STREAM)));
  }

  private void put(Model model, Model.Key key, ValueType type, Model.Item item) {
    Slice name = client.texts.of(item.name());
    Slice value = client.texts.of(item.value());
    boolean wasNew =
        switch (type) {
          case SET -> set.add(name, Cause.SADD);
          case HASH -> hash.put(name, value, item.number(), Cause.HSET);
          case SORTED_SET ->
              sortedSet.put(name, Double.longBitsToDouble(item.number()), Cause.ZADD);
          default -> stream.put(item.number(), name, value, Cause.XADD);
        };
    assertThat(wasNew).isEqualTo(model.items(key, type).put(item.keyIn(type), item) == null);
  }

  private void remove(Model model, Model.Key key, ValueType type, Model.Item item) {
    Slice name = client.texts.of(item.name());
    boolean wasThere =
        switch (type) {
          case SET -> set.remove(name, Cause.SREM);
          case HASH -> hash.remove(name, Cause.HDEL);
          case SORTED_SET -> sortedSet.remove(name, Cause.ZREM);
          default -> stream.remove(item.number(), name, Cause.XDEL);
        };
    assertThat(wasThere).isEqualTo(model.items(key, type).remove(item.keyIn(type)) != null);
  }

  private Model.Item newItem(ValueType type, int names) {
    int index = random.nextInt(names);
    return switch (type) {
      case SET -> new Model.Item(0, name(index), "");
      case HASH ->
          new Model.Item(
              random.nextInt(3) == 0 ? (1L << 46) + random.nextInt(3) : 0, name(index), value());
      case SORTED_SET ->
          new Model.Item(
              Double.doubleToRawLongBits(random.nextInt(-3, random.nextBoolean() ? 3 : 9999) / 2.0),
              name(index),
              "");
      default -> new Model.Item(index % 101 - 50, name(index), value());
    };
  }

  /// The first few are empty or integers, and of the later ones some are too long for a page.
  private static String name(int index) {
    if (index < 8) {
      return index == 7 ? "" : Integer.toString(index * index * (index % 2 == 0 ? 7 : -7));
    }
    return "\u00ff".repeat(index > 40 && index % 7 == 0 ? 30 + index % 150 : index % 12) + index;
  }

  private String value() {
    return "v".repeat(random.nextInt(40) == 0 ? 250 + random.nextInt(10) : random.nextInt(20));
  }
}
