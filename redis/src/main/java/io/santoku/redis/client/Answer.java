package io.santoku.redis.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// A reply, as a client has read it. Asking one for what its kind does not have is a bug.
public sealed interface Answer {
  record Nil() implements Answer {}

  /// Such as `OK`.
  record Status(String line) implements Answer {}

  /// An error reply.
  record Refusal(String line) implements Answer {
    /// Its first word, such as `NOPERM`.
    public String code() {
      return line.split(" ", 2)[0];
    }
  }

  /// A bulk string, or a verbatim one without its format.
  @SuppressWarnings("ArrayRecordComponent") // Answers are never compared.
  record Bulk(byte[] content) implements Answer {}

  /// An integer of any size.
  record Whole(String digits) implements Answer {}

  /// A double, as the server wrote it.
  record Real(String digits) implements Answer {}

  record Truth(boolean value) implements Answer {}

  /// An array, a set or a push.
  record Sequence(List<Answer> items) implements Answer {}

  /// A map, as each key followed by its value.
  record Pairs(List<Answer> items) implements Answer {}

  default boolean isNil() {
    return this instanceof Nil;
  }

  /// Of anything but a collection or nil.
  default String text() {
    return switch (this) {
      case Status(String line) -> line;
      case Refusal(String line) -> line;
      case Bulk(byte[] content) -> new String(content, UTF_8);
      case Whole(String digits) -> digits;
      case Real(String digits) -> digits;
      case Truth(boolean value) -> Boolean.toString(value);
      case Nil _, Sequence _, Pairs _ -> throw lacks("text");
    };
  }

  default byte[] bytes() {
    return this instanceof Bulk(byte[] content) ? content : text().getBytes(UTF_8);
  }

  default long number() {
    return Long.parseLong(text());
  }

  default List<Answer> items() {
    throw lacks("items");
  }

  default Answer item(int index) {
    return items().get(index);
  }

  /// The value of each key, in a map or in an array that stands for one.
  default Map<String, Answer> fields() {
    var fields = new LinkedHashMap<String, Answer>();
    for (int i = 0; i + 1 < items().size(); i += 2) {
      fields.put(item(i).text(), item(i + 1));
    }
    return fields;
  }

  /// One of the [#fields], or nil.
  default Answer field(String name) {
    return fields().getOrDefault(name, new Nil());
  }

  private IllegalStateException lacks(String what) {
    return new IllegalStateException("A " + getClass().getSimpleName() + " has no " + what);
  }
}
