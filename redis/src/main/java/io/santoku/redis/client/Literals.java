package io.santoku.redis.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.Messages;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Writes the values of tuples for people to read, as in `{'tags': [1, NULL, X'FF']}`.
public final class Literals {
  private Literals() {}

  public static boolean isText(byte[] bytes) {
    return Arrays.equals(new String(bytes, UTF_8).getBytes(UTF_8), bytes);
  }

  /// Of an [Answer], or of anything that [Messages] decodes. Their readers bound the depth.
  public static String of(@Nullable Object value) {
    return switch (value) {
      case null -> "NULL";
      case Boolean flag -> flag ? "TRUE" : "FALSE";
      case String text -> "'" + text.replace("'", "''") + "'";
      case byte[] bytes -> "X'" + HexFormat.of().withUpperCase().formatHex(bytes) + "'";
      case List<?> list -> list.stream().map(Literals::of).collect(joining(", ", "[", "]"));
      case Map<?, ?> map ->
          map.entrySet().stream()
              .map(entry -> of(entry.getKey()) + ": " + of(entry.getValue()))
              .collect(joining(", ", "{", "}"));
      case Answer.Nil _ -> of(null);
      case Answer.Truth(boolean flag) -> of(flag);
      case Answer.Bulk bulk -> of(isText(bulk.content()) ? bulk.text() : bulk.content());
      case Answer.Sequence(List<Answer> items) -> of(items);
      case Answer.Pairs(List<Answer> items) ->
          IntStream.range(0, items.size() / 2)
              .mapToObj(i -> of(items.get(2 * i)) + ": " + of(items.get(2 * i + 1)))
              .collect(joining(", ", "{", "}"));
      case Answer other -> other.text();
      default -> value.toString();
    };
  }

  /// `SQL` gives an array or a map as its MessagePack. Null unless the bytes are exactly that.
  public static @Nullable String ofPacked(byte[] bytes) {
    try {
      var reader = new MessageReader(bytes);
      Object value = Messages.read(reader);
      return !reader.hasNext() && (value instanceof List || value instanceof Map)
          ? of(value)
          : null;
    } catch (BoxException _) {
      return null;
    }
  }
}
