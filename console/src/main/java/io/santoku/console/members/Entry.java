package io.santoku.console.members;

import io.santoku.redis.client.Answer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A map in a reply of `RAFT` or `CLUSTER`.
record Entry(Map<String, Answer> fields) {
  static Entry of(Answer map) {
    return new Entry(map.fields());
  }

  String text(String name) {
    return field(name).text();
  }

  /// Null if it is missing or empty.
  @Nullable String optionalText(String name) {
    return fields.containsKey(name) && !text(name).isEmpty() ? text(name) : null;
  }

  long number(String name) {
    return field(name).number();
  }

  @Nullable Long optionalNumber(String name) {
    return fields.containsKey(name) ? number(name) : null;
  }

  boolean isYes(String name) {
    return text(name).equals("yes");
  }

  List<String> texts(String name) {
    return field(name).items().stream().map(Answer::text).toList();
  }

  List<Entry> entries(String name) {
    return field(name).items().stream().map(Entry::of).toList();
  }

  private Answer field(String name) {
    return Objects.requireNonNull(fields.get(name), name);
  }
}
