package io.santoku.engine.tuple;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A map that is being updated. Its pairs keep their order, and new ones come last.
final class DraftMap implements Draft.Container {
  @SuppressWarnings("ArrayRecordComponent") // They are never compared.
  private record Pair(byte[] key, Draft value) {}

  /// By [#nameOf]. A pair that no path can reach, such as the second with some key, has a name that
  /// no step has.
  private final Map<String, Pair> pairs = new LinkedHashMap<>();

  DraftMap(byte[] bytes, int from) {
    var reader = new MessageReader(bytes, from);
    for (int left = reader.readMapHeader(); left > 0; left--) {
      byte[] key = reader.readEncoded();
      int start = reader.position();
      reader.skip();
      var pair = new Pair(key, new Draft(bytes, start, reader.position()));
      String name = nameOf(new MessageReader(key));
      if (name == null || pairs.putIfAbsent(name, pair) != null) {
        pairs.put("?" + left, pair);
      }
    }
  }

  @Nullable Draft find(FieldPath.Step step) {
    Pair pair = pairs.get(nameOf(step));
    return pair == null ? null : pair.value;
  }

  void add(FieldPath.Member member, byte[] value) {
    pairs.put(nameOf(member), new Pair(Messages.encode(member.name()), new Draft(value)));
  }

  void delete(FieldPath.Step step) {
    pairs.remove(nameOf(step));
  }

  @Override
  public void writeTo(MessageWriter result) {
    result.mapHeader(pairs.size());
    for (Pair pair : pairs.values()) {
      result.append(pair.key);
      pair.value.writeTo(result);
    }
  }

  private static @Nullable String nameOf(MessageReader key) {
    return switch (key.type()) {
      case STRING -> nameOf(key.readPayload());
      case UNSIGNED -> "#" + key.readInteger();
      default -> null;
    };
  }

  private static String nameOf(FieldPath.Step step) {
    return switch (step) {
      case FieldPath.Member(String name) -> nameOf(name.getBytes(UTF_8));
      case FieldPath.Element(int index) -> "#" + (index + 1L);
      case FieldPath.EveryElement() -> throw new IllegalArgumentException("[*] names no one pair");
    };
  }

  /// Byte for byte, since a key need not be valid UTF-8.
  private static String nameOf(byte[] text) {
    return "." + new String(text, ISO_8859_1);
  }
}
