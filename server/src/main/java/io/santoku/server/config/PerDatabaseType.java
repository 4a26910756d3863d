package io.santoku.server.config;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;

/// Pairs of a database's number and a value for it. Each line or `CONFIG SET` adds to the pairs so
/// far. The value `default` takes a database's pair away, and empty text takes away all.
record PerDatabaseType<T>(ValueType<T> type) implements ValueType<SortedMap<Integer, T>> {
  @Override
  public String describe() {
    return "a database's number, then " + type.describe();
  }

  @Override
  public SortedMap<Integer, T> parse(String text) throws BadValueException {
    return amend(Collections.emptySortedMap(), text);
  }

  @Override
  public SortedMap<Integer, T> amend(SortedMap<Integer, T> current, String text)
      throws BadValueException {
    List<String> words = WordTypes.split(WordTypes.tidySpaces(text));
    if (words.size() % 2 != 0) {
      throw new BadValueException("argument must be pairs of a database's number and a value");
    }
    var pairs = new TreeMap<Integer, T>(words.isEmpty() ? Map.of() : current);
    for (int i = 0; i < words.size(); i += 2) {
      int database = (int) NumberTypes.parseInteger(words.get(i), 0, Integer.MAX_VALUE);
      if (words.get(i + 1).equalsIgnoreCase("default")) {
        pairs.remove(database);
      } else {
        pairs.put(database, type.parse(words.get(i + 1)));
      }
    }
    return Collections.unmodifiableSortedMap(pairs);
  }

  @Override
  public String print(SortedMap<Integer, T> pairs) {
    var text = new StringJoiner(" ");
    pairs.forEach((database, value) -> text.add(database + " " + type.print(value)));
    return text.toString();
  }

  @Override
  public List<String> toWords(SortedMap<Integer, T> pairs) {
    var words = new ArrayList<String>();
    pairs.forEach((database, value) -> {
      words.add(database.toString());
      words.addAll(type.toWords(value));
    });
    return words.isEmpty() ? List.of("") : words;
  }

  @Override
  public boolean takesSeveralWords() {
    return true;
  }
}
