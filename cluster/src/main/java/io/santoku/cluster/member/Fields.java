package io.santoku.cluster.member;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alipay.sofa.jraft.entity.PeerId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// A message between nodes, with one field to a line. Those that a later version adds are ignored.
public final class Fields {
  private final Iterator<String> lines;

  public Fields(byte[] message) {
    this.lines = new String(message, UTF_8).lines().iterator();
  }

  /// Something that takes several fields.
  public interface Compound {
    Object[] fields();
  }

  /// A collection, map or optional takes its size, and then its items.
  public static byte[] encode(Object... fields) {
    var text = new StringBuilder();
    append(text, Arrays.asList(fields));
    return text.toString().getBytes(UTF_8);
  }

  public String text() {
    return lines.next();
  }

  public long number() {
    return Long.parseLong(text());
  }

  public int integer() {
    return Integer.parseInt(text());
  }

  public boolean flag() {
    return Boolean.parseBoolean(text());
  }

  public <T> List<T> list(Function<Fields, T> item) {
    var items = new ArrayList<T>();
    for (int left = integer(); left > 0; left--) {
      items.add(item.apply(this));
    }
    return List.copyOf(items);
  }

  public <K, V> Map<K, V> map(Function<Fields, K> key, Function<Fields, V> value) {
    return list(in -> Map.entry(key.apply(in), value.apply(in))).stream()
        .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  public <T> @Nullable T optional(Function<Fields, T> item) {
    return list(item).stream().findFirst().orElse(null);
  }

  PeerId peer() {
    return Peers.parse(text());
  }

  List<PeerId> peers() {
    return Peers.parseAll(text());
  }

  private static void append(StringBuilder text, Collection<?> fields) {
    for (Object field : fields) {
      switch (field) {
        case Compound compound -> append(text, Arrays.asList(compound.fields()));
        case Optional<?> optional -> append(text, List.of(optional.stream().toList()));
        case Map<?, ?> map -> append(text, List.of(map.entrySet()));
        case Map.Entry<?, ?> entry -> append(text, List.of(entry.getKey(), entry.getValue()));
        case Collection<?> items -> append(text.append(items.size()).append('\n'), items);
        default -> text.append(field.toString().replace('\r', ' ').replace('\n', ' ')).append('\n');
      }
    }
  }
}
