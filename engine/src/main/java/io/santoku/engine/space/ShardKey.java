package io.santoku.engine.space;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.engine.KeyPrefix;
import io.santoku.engine.shard.Slots;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldPath;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The parts of a space's primary key that decide each tuple's slot. Immutable.
///
/// Tuples stay where this has put them, so the hash is a stored format: docs/file-formats.md has
/// it. Values are well-formed MessagePack, of any type. A slot is [Slots#NONE] if a part is
/// missing, nil, or such that no key could hold it. A tuple that leaves its shard key to a sequence
/// can so go to any shard, which draws a value of its own.
public final class ShardKey {
  /// Of a space: a list of fields, each a name or a number from 1.
  public static final String OPTION = "shard_key";

  private static final int MULTIPLIER = 31;
  private static final int MAX_INTEGER_DIGITS = 20;

  private final List<KeyPart> parts;

  /// Empty unless the space is over keys.
  private final byte[] prefix;

  private ShardKey(List<KeyPart> parts, @Nullable KeyPrefix keys) {
    this.parts = parts;
    this.prefix = keys == null ? new byte[0] : keys.bytes();
  }

  /// Null if the primary index lacks a field that is `declared`.
  static @Nullable ShardKey of(List<Integer> declared, Index primary, @Nullable KeyPrefix keys) {
    List<KeyPart> parts =
        declared.stream()
            .flatMap(field ->
                primary.parts().stream()
                    .filter(part -> part.field() == field && part.path().steps().isEmpty()))
            .toList();
    return parts.size() < declared.size()
        ? null
        : new ShardKey(declared.isEmpty() ? primary.parts() : parts, keys);
  }

  /// The fields, from zero, that a row of `_space` declares, if any.
  static List<Integer> declaredIn(Row space, List<FieldDefinition> format) {
    Object option = space.map(5).get(OPTION);
    if (option == null) {
      return List.of();
    }
    if (!(option instanceof List<?> given) || given.isEmpty()) {
      throw ErrorCode.CREATE_SPACE.with(space.text(2), "'shard_key' must be a list of fields");
    }
    List<String> names = format.stream().map(FieldDefinition::name).toList();
    var fields = new ArrayList<Integer>();
    for (Object each : given) {
      int field =
          each instanceof Long number && number > 0 && number <= Short.MAX_VALUE
              ? number.intValue() - 1
              : names.indexOf(each instanceof String name ? name : "");
      if (field < 0 || fields.contains(field)) {
        throw ErrorCode.CREATE_SPACE.with(
            space.text(2),
            "'shard_key' has %s field '%s'"
                .formatted(field < 0 ? "an unknown" : "a repeated", each));
      }
      fields.add(field);
    }
    return List.copyOf(fields);
  }

  /// In the order in which they are hashed.
  public List<KeyPart> parts() {
    return parts;
  }

  /// Those of its parts, from zero.
  public List<Integer> fields() {
    return parts.stream().map(KeyPart::field).toList();
  }

  /// The tuple need not fit its format.
  public int slotOfTuple(byte[] tuple) {
    var reader = new MessageReader(tuple);
    return slotOf(part -> part.find(reader.moveTo(0), 0) ? reader : null);
  }

  /// The slot of all tuples that equal a client's key, which may be partial.
  public int slotOfKey(Index index, byte[] key) {
    var reader = new MessageReader(key);
    return slotOf(part -> {
      int place = placeIn(index, part);
      return place >= 0 && FieldPath.follow(reader.moveTo(0), new FieldPath.Element(place))
          ? reader
          : null;
    });
  }

  /// The slot of all tuples whose fields equal these values, with no collation. A field that may
  /// have any value has null.
  public int slotOfValues(IntFunction<byte @Nullable []> valueOfField) {
    return slotOf(part -> {
      byte[] value = valueOfField.apply(part.field());
      MessageReader reader = value == null ? null : new MessageReader(value);
      return reader != null && part.path().follow(reader, 0) ? reader : null;
    });
  }

  /// Whether tuples that have the same key in an index always have the same slot.
  public boolean isIn(Index index) {
    return parts.stream().allMatch(part -> placeIn(index, part) >= 0);
  }

  /// Whether a tuple has the slot of one in another space whenever the fields that pair up in the
  /// two lists are equal.
  public boolean agreesWith(ShardKey other, List<Integer> fields, List<Integer> otherFields) {
    return Arrays.equals(prefix, other.prefix)
        && parts.size() == other.parts.size()
        && IntStream.range(0, parts.size())
            .allMatch(i -> pairUp(parts.get(i), other.parts.get(i), fields, otherFields));
  }

  /// Whether it puts every tuple where the other does.
  boolean isSameAs(ShardKey other) {
    return agreesWith(other, fields(), fields());
  }

  /// The slot of a key that is given as an array of its parts' values, in any space that is not
  /// over keys.
  public static int slotOfParts(byte[] values) {
    var reader = new MessageReader(values);
    int count = reader.readArrayHeader();
    int slot = count == 0 ? Slots.NONE : 0;
    for (int i = 0; i < count; i++) {
      byte[] text = textOf(reader);
      if (text == null) {
        return Slots.NONE;
      }
      slot = fold(slot, text);
    }
    return slot;
  }

  /// That of a key of one part.
  static int slotOf(long integer) {
    return Slots.of(ascii(integer));
  }

  private int slotOf(Function<KeyPart, @Nullable MessageReader> values) {
    int slot = 0;
    for (KeyPart part : parts) {
      MessageReader value = values.apply(part);
      byte[] text = value == null ? null : textOf(value);
      if (text == null) {
        return Slots.NONE;
      }
      slot = fold(slot, prefix.length == 0 ? text : KeyEncoding.joined(prefix, text));
    }
    return slot;
  }

  private static int fold(int slot, byte[] nextPart) {
    return (slot * MULTIPLIER + Slots.of(nextPart)) % Slots.COUNT;
  }

  private static boolean pairUp(
      KeyPart one, KeyPart other, List<Integer> fields, List<Integer> otherFields) {
    return one.path().equals(other.path())
        && IntStream.range(0, fields.size())
            .anyMatch(i -> fields.get(i) == one.field() && otherFields.get(i) == other.field());
  }

  private static int placeIn(Index index, KeyPart wanted) {
    if (index.isOrdered() && index.functionId() == 0) {
      for (int place = 0; place < index.parts().size(); place++) {
        KeyPart part = index.parts().get(place);
        if (part.field() == wanted.field()
            && part.path().equals(wanted.path())
            && !part.collation().usesIcu()) {
          return place;
        }
      }
    }
    return -1;
  }

  private static byte @Nullable [] textOf(MessageReader value) {
    MessageType type = value.type();
    return switch (type) {
      case STRING, BINARY -> value.readPayload();
      case UNSIGNED -> ascii(Long.toUnsignedString(value.readInteger()));
      case NEGATIVE -> ascii(value.readInteger());
      case FLOAT, DOUBLE -> textOf(value.readFloating());
      case DECIMAL -> textOf(value.readDecimal());
      case BOOLEAN -> ascii(value.readBoolean());
      case UUID -> ascii(value.readUuid());
      default -> null;
    };
  }

  private static byte[] textOf(double number) {
    return Double.isFinite(number) ? textOf(KeyEncoding.decimalOf(number)) : ascii(number);
  }

  private static byte[] textOf(BigDecimal number) {
    BigDecimal shortest = number.stripTrailingZeros();
    long exponent = -(long) shortest.scale();
    return exponent >= 0 && shortest.precision() + exponent <= MAX_INTEGER_DIGITS
        ? ascii(shortest.toBigInteger())
        : ascii(shortest.unscaledValue() + "e" + exponent);
  }

  private static byte[] ascii(Object value) {
    return value.toString().getBytes(US_ASCII);
  }
}
