package io.santoku.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.effect.ValueType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/// Reads a whole value into the form that a [Model] gives it.
public final class Contents {
  private Contents() {}

  public static Object of(Entry entry, Transaction transaction) {
    return switch (entry.type()) {
      case STRING -> entry.value().toString();
      case LIST -> {
        var list = new ListValue(transaction).open(entry);
        yield walk(list, () -> list.name().toString());
      }
      case SET -> keyed(entry, new SetValue(transaction).open(entry), _ -> 0, _ -> "");
      case HASH ->
          keyed(
              entry,
              new HashValue(transaction).open(entry),
              HashValue::deadline,
              hash -> hash.value().toString());
      case SORTED_SET ->
          keyed(
              entry,
              new SortedSetValue(transaction).open(entry),
              set -> Double.doubleToRawLongBits(set.score()),
              _ -> "");
      case STREAM ->
          keyed(
              entry,
              new StreamItems(transaction).open(entry),
              StreamItems::number,
              items -> items.value().toString());
    };
  }

  static <T> List<T> walk(CollectionValue collection, Supplier<T> current) {
    var all = new ArrayList<T>();
    for (boolean more = collection.first(); more; more = collection.next()) {
      all.add(current.get());
    }
    assertThat(all.size()).isEqualTo(collection.size());
    return all;
  }

  private static <T extends CollectionValue> Model.Keyed keyed(
      Entry entry, T collection, ToLongFunction<T> number, Function<T, String> value) {
    ValueType type = entry.type();
    List<Model.Item> items =
        walk(
            collection,
            () ->
                new Model.Item(
                    number.applyAsLong(collection),
                    collection.name().toString(),
                    value.apply(collection)));
    if (type.isOrdered()) {
      Comparator<Model.Item> byNumber =
          type == ValueType.STREAM
              ? Comparator.comparingLong(Model.Item::number)
              : Comparator.comparingDouble(item -> Double.longBitsToDouble(item.number()));
      assertThat(items).isSortedAccordingTo(byNumber.thenComparing(Model.Item::name));
    }
    return new Model.Keyed(
        type, items.stream().collect(Collectors.toMap(item -> item.keyIn(type), item -> item)));
  }
}
