package io.santoku.wire.tarantool;

import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Seeded data requests, most of them valid, for spaces that have these indexes.
public final class RandomDataRequests {
  public static final List<Index> TREES =
      List.of(
          new Index("TREE", "parts = {1, 'unsigned'}", Field.ID),
          new Index(
              "TREE",
              "unique = false, parts = {{2, 'string'}, {3, 'number', is_nullable = true}}",
              Field.WORD,
              Field.NUMBER_OR_NIL),
          new Index(
              "TREE",
              "unique = false, parts = {{2, 'string', collation = 'unicode_ci'}}",
              Field.WORD),
          new Index("TREE", "unique = false, parts = {8, 'scalar'}", Field.SCALAR));
  public static final List<Index> BITSET_AND_RTREE =
      List.of(
          new Index("TREE", "parts = {2, 'string', 1, 'integer'}", Field.WORD, Field.ID),
          new Index("BITSET", "unique = false, parts = {4, 'unsigned'}", Field.BITS),
          new Index("RTREE", "unique = false, parts = {5, 'array'}", Field.BOX));

  private static final int FIRST_SPACE = 512;
  private static final int ITERATORS = 12;

  /// What each field of a tuple holds.
  enum Field {
    ID,
    WORD,
    NUMBER_OR_NIL,
    BITS,
    BOX,
    TAGS,
    DOCUMENT,
    SCALAR
  }

  /// The parts of its keys are drawn from the fields in `key`.
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Index(String type, String options, Field... key) {
    boolean isOrdered() {
      return type.equals("TREE");
    }
  }

  public record Sample(int type, Map<Integer, Object> body, Index index) {
    public String answerOf(IprotoSocket server) {
      try {
        return shown(server.ask(type, body));
      } catch (UncheckedIOException e) {
        throw new AssertionError("No answer to type " + type + " " + body, e);
      }
    }

    /// Sorted, where the order is the server's own affair.
    String shown(IprotoSocket.Answer answer) {
      return index.isOrdered() || answer.error() != null
          ? answer.shown()
          : answer.data().stream().map(Object::toString).sorted().toList().toString();
    }
  }

  private final List<List<Index>> spaces;
  private final Random random;

  public RandomDataRequests(List<List<Index>> spaces, long seed) {
    this.spaces = spaces;
    this.random = new Random(seed);
  }

  public String schema() {
    var lua = new StringBuilder();
    for (int space = 0; space < spaces.size(); space++) {
      lua.append("s = box.schema.space.create('s%d')%n".formatted(space));
      for (Index index : spaces.get(space)) {
        lua.append(
            "s:create_index('i%d', {type = '%s', %s})%n"
                .formatted(spaces.get(space).indexOf(index), index.type, index.options));
      }
    }
    return lua.toString();
  }

  public Sample next() {
    int space = random.nextInt(spaces.size());
    int indexId = random.nextInt(spaces.get(space).size());
    Index index = spaces.get(space).get(indexId);
    int type = oneOf(1, 1, 1, 1, 2, 3, 3, 4, 4, 5, 9);
    Map<Integer, Object> body = new TreeMap<>(bodyOf(type, indexId, index));
    body.put(0x10, FIRST_SPACE + space);
    return new Sample(type, body, index);
  }

  private Map<Integer, Object> bodyOf(int type, int indexId, Index index) {
    return switch (type) {
      case IprotoSocket.SELECT -> selection(indexId, index);
      case IprotoSocket.DELETE -> Map.of(0x11, indexId, 0x20, key(index));
      case IprotoSocket.UPDATE ->
          Map.of(0x11, indexId, 0x20, key(index), 0x21, operations(), 0x15, 1);
      case IprotoSocket.UPSERT -> Map.of(0x21, tuple(), 0x28, operations(), 0x15, 1);
      default -> Map.of(0x21, tuple());
    };
  }

  /// Where the order is the server's own affair, it asks for all that matches.
  private Map<Integer, Object> selection(int indexId, Index index) {
    int iterator = random.nextInt(random.nextInt(4) == 0 || !index.isOrdered() ? ITERATORS : 7);
    boolean followsHashOrder = index.type.equals("HASH") && iterator == 6;
    return IprotoSocket.selection(
        0,
        indexId,
        followsHashOrder ? 0 : iterator,
        key(index),
        index.isOrdered() ? oneOf(0, 0, 1, 3) : 0,
        index.isOrdered() ? oneOf(0, 1, 5, 1000) : 1000);
  }

  private List<?> key(Index index) {
    var key = new ArrayList<>();
    int parts = random.nextInt(6) == 0 ? random.nextInt(index.key.length + 2) : index.key.length;
    for (int part = 0; part < parts; part++) {
      key.add(value(index.key[part % index.key.length]));
    }
    return index.type.equals("RTREE")
            && parts == 1
            && key.getFirst() instanceof List<?> box
            && random.nextBoolean()
        ? box
        : key;
  }

  private List<?> tuple() {
    List<Object> tuple =
        Arrays.stream(Field.values())
            .map(this::valid)
            .collect(Collectors.toCollection(ArrayList::new));
    if (random.nextInt(12) == 0) {
      tuple.set(random.nextInt(tuple.size()), valid(Field.SCALAR));
    } else if (random.nextInt(40) == 0) {
      tuple.removeLast();
    }
    return tuple;
  }

  private List<?> operations() {
    // Alone, because Tarantool 2.6 crashes on a path into a field that was just assigned.
    if (random.nextInt(10) == 0) {
      return List.of(List.of("+", "[7].n", 1));
    }
    return Stream.generate(this::operation).limit(oneOf(1, 1, 2)).toList();
  }

  private List<?> operation() {
    Field field = oneOf(Field.values());
    return switch (random.nextInt(8)) {
      case 0 -> List.of(oneOf("+", "-"), oneOf(3, 4, 8), oneOf(1, 2, 0.5));
      case 1 -> List.of(oneOf("&", "|", "^"), oneOf(4, 8), valid(Field.BITS));
      case 2 -> List.of(":", oneOf(2, 8), oneOf(1, 2, -1), oneOf(0, 1), oneOf("", "a"));
      case 3 -> List.of(oneOf("!", "#", "="), oneOf(9, 10), 1);
      default -> Arrays.asList("=", field.ordinal() + 1, valid(field));
    };
  }

  private Object value(Field field) {
    return valid(random.nextInt(25) == 0 ? Field.SCALAR : field);
  }

  private Object valid(Field field) {
    return switch (field) {
      case ID -> random.nextInt(30);
      case WORD -> oneOf("", "a", "A", "ab", "b", "é");
      case NUMBER_OR_NIL -> oneOf(null, -1, 0, 1, 1.5, 1L << 40, new BigDecimal("2.25"));
      case BITS -> random.nextInt(16);
      case BOX -> {
        int x = random.nextInt(5);
        int y = random.nextInt(5);
        yield random.nextBoolean() ? List.of(x, y) : List.of(x, y, x + random.nextInt(4), y + 2);
      }
      case TAGS -> random.ints(random.nextInt(4), 0, 16).boxed().toList();
      case DOCUMENT -> Map.of("n", valid(Field.ID));
      case SCALAR -> oneOf(true, false, -3, 2, 2.5, "a", "z");
    };
  }

  @SafeVarargs
  private <T> T oneOf(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
