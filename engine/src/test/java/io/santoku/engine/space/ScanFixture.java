package io.santoku.engine.space;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.tuple.Messages;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A space of people with three indexes, and a plain model of it.
abstract class ScanFixture extends SpaceFixture {
  static final int PEOPLE = 512;
  static final int BY_ID = 0;
  static final int BY_TEAM_AND_NAME = 1;
  static final int BY_BADGE = 2;

  /// The badge is unique unless it is null. A long note takes the tuple out of its leaf.
  record Person(long id, @Nullable Long team, String name, @Nullable String badge, String note) {
    byte[] tuple() {
      return Messages.encode(Arrays.asList(id, team, name, badge, note));
    }

    /// With the primary key after it, which is how an index breaks ties.
    List<@Nullable Object> entry(int index) {
      return switch (index) {
        case BY_ID -> Arrays.asList(id);
        case BY_TEAM_AND_NAME -> Arrays.asList(team, name, id);
        default -> Arrays.asList(badge, id);
      };
    }
  }

  record Query(
      int index,
      List<@Nullable Object> low,
      boolean includesLow,
      List<@Nullable Object> high,
      boolean includesHigh,
      boolean isDescending) {
    KeyRange range() {
      return new KeyRange(Messages.encode(low), includesLow, Messages.encode(high), includesHigh);
    }

    Comparator<Person> order() {
      Comparator<Person> rising = (a, b) -> compare(a.entry(index), b.entry(index));
      return isDescending ? rising.reversed() : rising;
    }

    List<Person> answer(Collection<Person> people) {
      return people.stream().filter(this::includes).sorted(order()).toList();
    }

    private boolean includes(Person person) {
      List<@Nullable Object> entry = person.entry(index);
      return (low.isEmpty() || compare(entry, low) >= (includesLow ? 0 : 1))
          && (high.isEmpty() || compare(entry, high) <= (includesHigh ? 0 : -1));
    }

    /// By as many parts as the second has.
    private static int compare(List<@Nullable Object> entry, List<@Nullable Object> bound) {
      for (int i = 0; i < bound.size(); i++) {
        Object first = entry.get(i);
        Object second = bound.get(i);
        int order =
            first == null || second == null
                ? Boolean.compare(first != null, second != null)
                : first instanceof Long number
                    ? number.compareTo((Long) second)
                    : ((String) first).compareTo((String) second);
        if (order != 0) {
          return order;
        }
      }
      return 0;
    }
  }

  final Map<Long, Person> model = new TreeMap<>();
  final Space people;

  ScanFixture() {
    createSpace(PEOPLE, "integer");
    List<?> teamAndName = List.of(part(1, "integer", true), part(2, "string", false));
    insert(SystemSpaces.INDEX, PEOPLE, 1, "team", "tree", Map.of("unique", false), teamAndName);
    createIndex(PEOPLE, BY_BADGE, "tree", Map.of("unique", true), part(3, "string", true));
    people = catalog.schema().space(PEOPLE);
  }

  /// Names agree for long enough that hints cannot tell them apart.
  static Person anyPerson(Random random, int ids) {
    long id = random.nextLong(ids) - ids / 4;
    return new Person(
        id,
        random.nextInt(8) == 0 ? null : Long.valueOf(random.nextInt(6) * 100 - 200),
        "ab".charAt(random.nextInt(2)) + "n".repeat(random.nextInt(12)) + random.nextInt(3),
        random.nextInt(4) == 0 ? null : random.nextInt(3) + " is the badge of " + id,
        "x".repeat(random.nextInt(10) == 0 ? 300 : 3));
  }

  static Query anyQuery(Random random, int ids) {
    int index = random.nextInt(3);
    List<@Nullable Object> low = anyBound(random, ids, index);
    boolean isDescending = random.nextBoolean();
    return random.nextInt(3) == 0
        ? new Query(index, low, true, low, true, isDescending)
        : new Query(
            index,
            low,
            random.nextBoolean(),
            anyBound(random, ids, index),
            random.nextBoolean(),
            isDescending);
  }

  /// Replaces or deletes somebody, in the running transaction and in a model.
  void change(Spaces writer, Map<Long, Person> changed, Random random, int ids) {
    Person person = anyPerson(random, ids);
    if (random.nextInt(5) < 2) {
      writer.writer().delete(people, people.index(BY_ID), Messages.tuple(person.id()));
      changed.remove(person.id());
    } else {
      writer.writer().replace(people, person.tuple());
      changed.put(person.id(), person);
    }
  }

  void change(Random random, int ids, int times) {
    run(() -> IntStream.range(0, times).forEach(_ -> change(spaces, model, random, ids)));
  }

  Scan scan(Spaces reader, Query query) {
    return reader.scan(people, people.index(query.index()), query.range(), query.isDescending());
  }

  /// Holds a scan, a count and the size to a model. `between` runs after each tuple.
  void check(Spaces reader, Query query, Collection<Person> expected, Runnable between) {
    List<Person> answer = query.answer(expected);
    var found = new ArrayList<byte[]>();
    try (Scan scan = scan(reader, query)) {
      for (byte[] tuple; (tuple = scan.next()) != null; between.run()) {
        found.add(tuple);
      }
    }

    Index index = people.index(query.index());
    assertThat(found.toArray())
        .as("%s", query)
        .isEqualTo(answer.stream().map(Person::tuple).toArray());
    assertThat(reader.count(people, index, query.range())).as("%s", query).isEqualTo(answer.size());
    assertThat(reader.size(people, index)).isEqualTo(expected.size());
  }

  /// Holds the lookup of keys, some of them missing, to a model.
  void checkLookups(Spaces reader, Map<Long, Person> expected, Random random, int ids) {
    int index = random.nextBoolean() ? BY_ID : BY_BADGE;
    for (int left = random.nextInt(80); left > 0; left--) {
      Person sought = anyPerson(random, ids);
      Object key = sought.entry(index).getFirst();
      Person stored = expected.get(sought.id());
      if (key != null) {
        assertThat(reader.get(people, people.index(index), Messages.tuple(key)))
            .isEqualTo(
                stored != null && key.equals(stored.entry(index).getFirst())
                    ? stored.tuple()
                    : null);
      }
    }
  }

  private static List<@Nullable Object> anyBound(Random random, int ids, int index) {
    int parts = index == BY_TEAM_AND_NAME ? 2 : 1;
    int given = random.nextInt(5) == 0 ? 0 : 1 + random.nextInt(parts);
    var bound = new ArrayList<>(anyPerson(random, ids).entry(index).subList(0, given));
    if (given > 0 && random.nextInt(10) == 0) {
      bound.set(given - 1, null);
    }
    return bound;
  }

  private static Map<String, ?> part(int field, String type, boolean isNullable) {
    return Map.of("field", field, "type", type, "is_nullable", isNullable);
  }
}
