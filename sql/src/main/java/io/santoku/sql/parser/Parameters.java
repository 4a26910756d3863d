package io.santoku.sql.parser;

import io.santoku.engine.tuple.ErrorCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Numbers a statement's parameters, from zero. `$n` says its number, a name keeps the one that it
/// first got, and any other follows the highest so far.
final class Parameters {
  private static final int MAX_COUNT = 65_000;
  private static final String UNNAMED = "?";

  private final List<String> names = new ArrayList<>();
  private final Map<String, Integer> numbers = new HashMap<>();

  int numberOf(String marker) {
    return marker.equals(UNNAMED) ? add(marker) : numbers.computeIfAbsent(marker, this::add);
  }

  List<String> names() {
    return List.copyOf(names);
  }

  private int add(String marker) {
    long number = marker.startsWith("$") ? statedNumber(marker) : names.size();
    if (number < 0) {
      throw ErrorCode.SQL_PARSER_GENERIC.with("Index of binding slots must start from 1");
    } else if (number >= MAX_COUNT) {
      throw ErrorCode.SQL_BIND_PARAMETER_MAX.with(MAX_COUNT);
    }
    while (names.size() <= number) {
      names.add(UNNAMED);
    }
    if (names.get((int) number).equals(UNNAMED)) {
      names.set((int) number, marker);
    }
    return (int) number;
  }

  private static long statedNumber(String marker) {
    try {
      return Long.parseLong(marker.substring(1)) - 1;
    } catch (NumberFormatException notNumber) {
      return -1;
    }
  }
}
