package io.santoku.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.space.EncodedKeys;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.FieldPath;
import io.santoku.engine.tuple.FieldType;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageType;
import io.santoku.engine.tuple.MessageWriter;
import io.santoku.engine.tuple.Messages;
import io.santoku.engine.tuple.TupleUpdate;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/// Two values of MessagePack. They are taken as a tuple and its update, as a value and a path into
/// it, and as two keys, for whichever of those their types allow.
final class MessagePackTarget implements FuzzTarget {
  private static final Map<String, Integer> FIELD_NAMES = Map.of("word", 1, "point", 3, "map", 4);
  private static final List<FieldType> KEY_TYPES =
      List.of(FieldType.SCALAR, FieldType.INTEGER, FieldType.DOUBLE, FieldType.UUID);

  @Override
  public List<byte[]> seeds() {
    var seeds = new ArrayList<byte[]>();
    SampleValues.UPDATES.forEach(update -> seeds.add(pair(SampleValues.tuple(1), update)));
    seeds.add(pair(SampleValues.tuple(1), "[5].a[\"b\"][*]"));
    for (Object scalar : SampleValues.SCALARS) {
      seeds.add(pair(scalar, scalar));
      seeds.add(pair(List.of(scalar), List.of(List.of("+", 1, scalar))));
    }
    return seeds;
  }

  @Override
  public void run(byte[] input) {
    byte[] first;
    byte[] second;
    try {
      var reader = new MessageReader(input);
      first = reader.readEncoded();
      second = reader.readEncoded();
      Messages.decode(first);
      Messages.decode(second);
    } catch (BoxException _) {
      return;
    }
    if (typeOf(first) == MessageType.ARRAY) {
      update(first, second, 0);
      update(first, second, 1);
    }
    if (Messages.decode(second) instanceof String path) {
      follow(first, path);
    }
    for (FieldType type : KEY_TYPES) {
      if (type.accepts(typeOf(first)) && type.accepts(typeOf(second))) {
        compareAsKeys(first, second, type);
      }
    }
  }

  private static void update(byte[] tuple, byte[] operations, int indexBase) {
    var results = new ArrayList<byte[]>();
    try {
      TupleUpdate update = TupleUpdate.parse(operations, indexBase, FIELD_NAMES);
      results.add(update.upsert(tuple));
      results.add(update.update(tuple));
      assertThat(results.getFirst()).as("an upsert where all suits").isEqualTo(results.getLast());
    } catch (BoxException _) {
      // Refused.
    }
    results.forEach(MessagePackTarget::requireOneValue);
  }

  /// Its depth does not matter here.
  private static void requireOneValue(byte[] message) {
    var reader = new MessageReader(message);
    for (long left = 1; left > 0; left--) {
      switch (reader.type()) {
        case ARRAY -> left += reader.readArrayHeader();
        case MAP -> left += 2L * reader.readMapHeader();
        default -> Messages.read(reader);
      }
    }
    assertThat(reader.hasNext()).isFalse();
  }

  private static void follow(byte[] value, String path) {
    try {
      var reader = new MessageReader(value);
      if (FieldPath.parse(path).follow(reader, 0)) {
        reader.skip();
      }
    } catch (FieldPath.SyntaxException _) {
      // Refused.
    }
  }

  private static void compareAsKeys(byte[] first, byte[] second, FieldType type) {
    byte[] firstKey = EncodedKeys.of(first, type);
    byte[] secondKey = EncodedKeys.of(second, type);
    assertThat(Arrays.mismatch(firstKey, secondKey))
        .as("neither key starts with the other")
        .isLessThan(Math.min(firstKey.length, secondKey.length));
    if (Messages.decode(first) instanceof Number one
        && Messages.decode(second) instanceof Number other
        && Double.isFinite(one.doubleValue())
        && Double.isFinite(other.doubleValue())) {
      assertThat(Integer.signum(Arrays.compareUnsigned(firstKey, secondKey)))
          .as("the order of %s and %s", one, other)
          .isEqualTo(decimalOf(one).compareTo(decimalOf(other)));
    }
  }

  private static BigDecimal decimalOf(Number number) {
    return number instanceof Double whole && whole == Math.rint(whole)
        ? new BigDecimal(whole)
        : new BigDecimal(number.toString());
  }

  private static MessageType typeOf(byte[] value) {
    return new MessageReader(value).type();
  }

  private static byte[] pair(Object first, Object second) {
    var writer = new MessageWriter();
    Messages.write(writer, first);
    Messages.write(writer, second);
    return writer.toByteArray();
  }
}
